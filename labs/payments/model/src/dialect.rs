use crate::message::Status;

kit_model::choices! {
    /// A provider's names for a charge's statuses. The three wallets are fictional, and each shows
    /// one way in which status names can mislead.
    pub enum Dialect {
        Plain = "plain": "Plain words",
        A = "a": "Wallet A",
        B = "b": "Wallet B",
        C = "c": "Wallet C",
    }
}

impl Dialect {
    /// The provider's name for a charge's `status`.
    pub fn get_status_name(self, status: Status) -> &'static str {
        match (self, status) {
            (Self::A, Status::Pending) | (Self::B, Status::Paid) => "SUCCESS",
            (Self::A, Status::Paid) => "PAID",
            (Self::A | Self::C, Status::Failed) | (Self::B, Status::Pending) => "FAILED",
            (Self::B, Status::Failed) => "REJECTED",
            (Self::C, Status::Pending) => "CREATED",
            (Self::C, Status::Paid) => "PENDING",
            _ => status.get_name(),
        }
    }

    /// The status that code with no adapter infers from the name of `status`.
    pub fn get_apparent_status(self, status: Status) -> Status {
        match (self, status) {
            (Self::A, Status::Pending) => Status::Paid,
            (Self::B, Status::Pending) => Status::Failed,
            (Self::C, Status::Paid) => Status::Pending,
            _ => status,
        }
    }
}
