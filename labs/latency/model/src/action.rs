use kit_model::Action;

/// The lab's only user action: send one request.
#[derive(Clone, Copy, Debug)]
pub struct SendRequest;

impl Action for SendRequest {
    fn to_code(&self) -> String {
        "r".to_owned()
    }

    fn from_code(code: &str) -> Option<Self> {
        (code == "r").then_some(Self)
    }
}
