//! Lenient access to the fields of a JSON object.

use std::collections::HashMap;

use html_escape::decode_html_entities;
use serde::Deserialize;
use serde_json::value::RawValue;
use url::Url;

use crate::net::parse_web_url;

/// A JSON object whose fields are parsed individually, so that a type error affects only one field.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct JsonObject<'a> {
    #[serde(borrow)]
    fields: HashMap<String, &'a RawValue>,
    /// Whether plain-text fields are known to contain no HTML entities.
    #[serde(skip)]
    pub has_literal_text: bool,
}

impl<'a> JsonObject<'a> {
    pub fn get_field<T: Deserialize<'a>>(&self, field: &str) -> Option<T> {
        serde_json::from_str(self.fields.get(field)?.get()).ok()
    }

    /// The elements of `field` that have type `T`. A single value counts as a list of one.
    pub fn get_list<T: Deserialize<'a>>(&self, field: &str) -> Vec<T> {
        let entries = self
            .get_field::<Vec<&RawValue>>(field)
            .unwrap_or_else(|| self.fields.get(field).copied().into_iter().collect());
        entries
            .into_iter()
            .filter_map(|entry| serde_json::from_str(entry.get()).ok())
            .collect()
    }

    pub fn get_text(&self, field: &str) -> Option<String> {
        let get_lossy_text = || self.get_field::<LossyString>(field).map(|text| text.0);
        self.get_field::<String>(field)
            .or_else(get_lossy_text)
            .filter(|text| !text.trim().is_empty())
    }

    pub fn get_plain_text(&self, field: &str) -> Option<String> {
        self.get_text(field).map(|text| self.decode_text(text))
    }

    /// Trims `text` and decodes entities once, since real feeds put them in plain text. Tags stay
    /// text.
    pub fn decode_text(&self, text: String) -> String {
        if self.has_literal_text {
            text.trim().to_owned()
        } else {
            decode_html_entities(text.trim()).into_owned()
        }
    }

    pub fn get_objects(&self, field: &str) -> impl Iterator<Item = Self> {
        self.get_list::<Self>(field).into_iter().map(|object| Self {
            has_literal_text: self.has_literal_text,
            ..object
        })
    }

    /// The length of `field` in bytes of JSON.
    pub fn get_field_length(&self, field: &str) -> usize {
        self.fields.get(field).map_or(0, |value| value.get().len())
    }

    pub fn get_url(&self, field: &str, base: Option<&Url>) -> Option<Url> {
        parse_web_url(&self.get_text(field)?, base)
    }

    /// Reads a size or a duration, given as a number or a string. Feeds use 0 for unknown.
    pub fn get_positive_integer(&self, field: &str) -> Option<u64> {
        self.get_field::<f64>(field)
            .or_else(|| self.get_text(field)?.trim().parse().ok())
            .map(|number| number.round() as u64)
            .filter(|number| *number > 0)
    }

    /// A numeric id keeps its source text, so that a large one stays exact.
    pub fn get_id(&self) -> Option<String> {
        let source = self.fields.get("id")?.get();
        if source.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
            Some(source.to_owned())
        } else {
            self.get_text("id")
        }
    }
}

/// A string that may contain an unpaired surrogate, which serde_json reads only as bytes.
struct LossyString(String);

impl<'de> Deserialize<'de> for LossyString {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl serde::de::Visitor<'_> for Visitor {
            type Value = LossyString;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<LossyString, E> {
                Ok(LossyString(String::from_utf8_lossy(bytes).into_owned()))
            }
        }
        deserializer.deserialize_bytes(Visitor)
    }
}
