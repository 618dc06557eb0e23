//! Detects a file's format from its first lines.

use kit_model::format::format_excerpt;

use crate::csv::{Header, find_header};
use crate::error::LogError;
use crate::names::{is_same_name, is_time_name};
use crate::visitor::FieldVisitor;
use crate::{access, json};

#[derive(Clone)]
pub enum Format {
    Access,
    Json,
    Csv(Header),
}

/// Records whether a JSON object has a key for the time.
struct TimeKeyDetector<'a> {
    time_field: &'a str,
    has_time_key: bool,
}

impl FieldVisitor for TimeKeyDetector<'_> {
    fn visit_field(&mut self, path: &str, _value: &str) {
        self.has_time_key = self.has_time_key || is_time_name(path, self.time_field);
    }
}

impl Format {
    pub fn get_name(&self) -> &'static str {
        match self {
            Self::Access => "access log",
            Self::Json => "JSON Lines",
            Self::Csv(_) => "CSV",
        }
    }
}

/// The format of a file that begins with `lines`. `time_field` is the parameter of that name.
pub fn detect_format(lines: &[String], time_field: &str) -> Result<Format, LogError> {
    let mut line_format = None;
    let mut has_object = false;
    // A cell under a header may quote a line in another format.
    let mut header_lines = lines;
    for (index, line) in lines.iter().map(|line| line.trim_ascii()).enumerate() {
        let mut detector = TimeKeyDetector {
            time_field,
            has_time_key: false,
        };
        line_format = if json::visit_fields(line, &mut String::new(), &mut detector).is_ok() {
            has_object = true;
            detector.has_time_key.then_some(Format::Json)
        } else {
            access::parse_fields(line).is_ok().then_some(Format::Access)
        };
        if line_format.is_some() {
            header_lines = &lines[..index];
            break;
        }
    }
    let is_binary = lines.iter().any(|line| line.contains('\0'));
    if let Some(header) = find_header(header_lines, time_field)
        && (!is_binary || header.columns.iter().any(|name| is_same_name(name, "time")))
    {
        return Ok(Format::Csv(header));
    }
    if let Some(format) = line_format {
        return Ok(format);
    }
    if is_binary {
        return Err(LogError::Binary);
    }
    let first_line = lines
        .iter()
        .map(|line| line.trim_ascii())
        .find(|line| !line.is_empty())
        .ok_or(LogError::Empty)?;
    match first_line.as_bytes() {
        [b'{', _, ..] if has_object => Ok(Format::Json),
        [b'{', ..] | [b'[', b'{', ..] | [b'['] => Err(LogError::MultilineJson),
        _ => {
            let time_field = if time_field.is_empty() {
                "time"
            } else {
                time_field
            };
            Err(LogError::UnknownFormat {
                time_field: time_field.to_owned(),
                first_line: format_excerpt(first_line),
            })
        }
    }
}
