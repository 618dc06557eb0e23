//! One JSON object per line, flattened into fields with paths such as `source.ip`.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::access;
use crate::names::{Role, WRAPPER_SEPARATOR, is_wrapper_key, match_role};
use crate::skipped::SkipReason;
use crate::visitor::FieldVisitor;

/// Objects that are nested more deeply are validated but not visited.
const MAX_DEPTH: usize = 8;

/// Passes each field of the object in `line` to `visitor`. `path` is a buffer that is reused
/// between lines.
pub fn visit_fields(
    line: &str,
    path: &mut String,
    visitor: &mut impl FieldVisitor,
) -> Result<(), SkipReason> {
    if !line.starts_with('{') {
        return Err(SkipReason::WrongFormat);
    }
    path.clear();
    let result = Flattener {
        path,
        visitor,
        depth: 0,
    }
    .parse_object(line);
    result.map_err(|error| {
        if error.is_eof() {
            SkipReason::Truncated
        } else {
            SkipReason::WrongFormat
        }
    })
}

/// Passes the fields of one object to `visitor`.
struct Flattener<'a, V> {
    /// The prefix of this object's keys, with its separator.
    path: &'a mut String,
    visitor: &'a mut V,
    depth: usize,
}

impl<V: FieldVisitor> Flattener<'_, V> {
    fn parse_object(self, json: &str) -> serde_json::Result<()> {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        deserializer.deserialize_map(self)?;
        deserializer.end()
    }

    fn parse_nested_object(&mut self, separator: char, json: &str) -> serde_json::Result<()> {
        if self.depth == MAX_DEPTH {
            return Ok(());
        }
        self.path.push(separator);
        Flattener {
            path: self.path,
            visitor: &mut *self.visitor,
            depth: self.depth + 1,
        }
        .parse_object(json)
    }

    /// Numbers stay text, so that an epoch time in nanoseconds loses no digit.
    fn visit_value(&mut self, json: &str) -> serde_json::Result<()> {
        match json.as_bytes() {
            [b'{', ..] => self.parse_nested_object('.', json)?,
            // Caddy logs each header as an array of strings.
            [b'[', ..] if matches!(match_role(self.path), Some((Role::Forwarded, _))) => {
                let lists: Vec<String> = serde_json::from_str(json).unwrap_or_default();
                self.visitor.visit_field(self.path, &lists.join(","));
            }
            [b'[', ..] | b"null" => {}
            [b'"', ..] => {
                let text = decode_string(json)?;
                self.visitor.visit_field(self.path, &text);
                if self.depth == 0 && is_wrapper_key(self.path) {
                    self.visit_wrapped_line(text.trim_ascii());
                }
            }
            _ => self.visitor.visit_field(self.path, json),
        }
        Ok(())
    }

    /// A wrapped line in neither format has no fields, which is not an error in the outer object.
    fn visit_wrapped_line(&mut self, line: &str) {
        if line.starts_with('{') {
            // An object in a message may be a quoted payload, so the outer keys take priority.
            let separator = if self.path == "log" {
                WRAPPER_SEPARATOR
            } else {
                '.'
            };
            // A malformed object is plain text. The fields before the error remain visited.
            self.parse_nested_object(separator, line).ok();
        } else if let Ok(fields) = access::parse_fields(line) {
            self.path.push(WRAPPER_SEPARATOR);
            let prefix_length = self.path.len();
            for (name, value) in fields {
                self.path.replace_range(prefix_length.., name);
                self.visitor.visit_field(self.path, value);
            }
        }
    }
}

impl<'de, V: FieldVisitor> Visitor<'de> for Flattener<'_, V> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<Map: MapAccess<'de>>(mut self, mut map: Map) -> Result<(), Map::Error> {
        let prefix_length = self.path.len();
        let to_error = |_| Map::Error::custom("invalid string escape");
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.path.truncate(prefix_length);
            self.path
                .push_str(&decode_string(key.get()).map_err(to_error)?);
            if self.visitor.should_visit_prefix(self.path) {
                self.visit_value(value.get()).map_err(to_error)?;
            }
        }
        Ok(())
    }
}

/// `json` is a valid string literal, with its quotes.
fn decode_string(json: &str) -> serde_json::Result<Cow<'_, str>> {
    if json.contains('\\') {
        serde_json::from_str(json).map(Cow::Owned)
    } else {
        Ok(json[1..json.len() - 1].into())
    }
}
