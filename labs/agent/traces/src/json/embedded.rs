use super::splitter::RecordSplitter;
use super::value::Json;

const MAX_EMBEDDED_OBJECT_BYTES: usize = 1 << 20;

/// A JSON object that was encoded in a string, as tool arguments often are.
pub struct EmbeddedObject(RecordSplitter);

impl EmbeddedObject {
    /// Returns `None` unless `string` contains exactly one object.
    pub fn parse(string: Json) -> Option<Self> {
        let contents = string.as_str();
        if !contents.starts_with('{') || contents.len() >= MAX_EMBEDDED_OBJECT_BYTES {
            return None;
        }
        let mut splitter = RecordSplitter::default();
        splitter.push_chunk(&string.to_text());
        let record = splitter.find_next_record()?.ok()?;
        (record.is_top_level && splitter.is_input_consumed()).then_some(Self(splitter))
    }

    pub fn as_json(&self) -> Json<'_> {
        self.0.get_record_json()
    }
}
