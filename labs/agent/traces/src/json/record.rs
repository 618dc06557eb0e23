use super::value::Json;

/// An array that can be as long as the file. Each element is a record, and is discarded once it has
/// been processed. The enclosing object, or envelope, is a later record, with the array empty.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum List {
    /// The file's top-level values, and the elements of a top-level array or of `data`.
    Documents,
    Resources,
    Scopes,
    Spans,
    Observations,
    Steps,
    Trajectories,
}

impl List {
    /// Whether an object in this list can contain further lists.
    pub fn has_envelopes(self) -> bool {
        !matches!(self, Self::Spans | Self::Observations | Self::Steps)
    }
}

/// The meaning of a key in an envelope.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum EnvelopeKey {
    /// If the value is an array, it is this list.
    List(List),
    /// If the value is an object, it is an envelope too.
    Envelope,
    #[default]
    Other,
}

impl EnvelopeKey {
    pub fn from_bytes(key: &[u8]) -> Self {
        match key {
            b"data" => Self::List(List::Documents),
            b"resourceSpans" | b"batches" => Self::List(List::Resources),
            b"scopeSpans" | b"instrumentationLibrarySpans" => Self::List(List::Scopes),
            b"spans" => Self::List(List::Spans),
            b"observations" => Self::List(List::Observations),
            b"steps" => Self::List(List::Steps),
            b"subagent_trajectories" => Self::List(List::Trajectories),
            b"trace" | b"result" => Self::Envelope,
            _ => Self::Other,
        }
    }
}

/// Whether `envelope` has a list, or another envelope, as a field.
pub fn can_contain_list(envelope: Json) -> bool {
    envelope.iter_entries().any(|(key, value)| {
        match EnvelopeKey::from_bytes(key.as_str().as_bytes()) {
            EnvelopeKey::List(_) => value.is_array(),
            EnvelopeKey::Envelope => value.is_object(),
            EnvelopeKey::Other => false,
        }
    })
}

/// The location of one element of a [`List`].
#[derive(Clone, Copy)]
pub struct Record {
    pub list: List,
    /// Shared by a document, resource or trajectory and the spans or steps inside it.
    pub group_id: u32,
    /// The line on which the record starts.
    pub line: u32,
    pub is_top_level: bool,
}
