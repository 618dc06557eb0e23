//! Formats a trace's values for display, with a length limit and without base64.

use std::ops::Range;

use kit_model::format::format_count;

use crate::event::Text;
use crate::json::Json;

const MAX_TEXT_BYTES: usize = 20_000;
const TRUNCATION_MARKER: &str = "… [cut at 20 kB]";
const MIN_BASE64_BYTES: usize = 256;
const MAX_TITLE_BYTES: usize = 80;
const MAX_NAME_BYTES: usize = 200;

/// Has no effect once `output` is longer than [`MAX_TEXT_BYTES`].
pub fn append_text(output: &mut String, mut text: &str) {
    while let Some(available_bytes) = MAX_TEXT_BYTES.checked_sub(output.len()) {
        let base64 =
            find_base64(text.as_bytes(), available_bytes).unwrap_or(text.len()..text.len());
        if base64.start > available_bytes {
            output.push_str(&text[..text.floor_char_boundary(available_bytes)]);
            output.push_str(TRUNCATION_MARKER);
            return;
        }
        output.push_str(&text[..base64.start]);
        if base64.is_empty() {
            return;
        }
        let character_count = format_count(base64.len() as u64);
        append_text(output, &format!("[{character_count} characters of base64]"));
        text = &text[base64.end..];
    }
}

/// The first run of at least [`MIN_BASE64_BYTES`] of base64 that starts at or before `max_start`.
fn find_base64(bytes: &[u8], max_start: usize) -> Option<Range<usize>> {
    // A lookup table avoids unpredictable branches.
    static IS_BASE64: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0_u8;
        while byte < 128 {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=' | b'-' | b'_');
            byte += 1;
        }
        table
    };
    let is_base64 = |byte: &u8| IS_BASE64[usize::from(*byte)];
    let mut start = 0;
    while start <= max_start {
        let window = bytes.get(start..start + MIN_BASE64_BYTES)?;
        if let Some(offset) = window.iter().rposition(|byte| !is_base64(byte)) {
            start += offset + 1;
            continue;
        }
        let end = start
            + bytes[start..]
                .iter()
                .take_while(|byte| is_base64(byte))
                .count();
        // Requiring both cases excludes a line of dashes or a long number.
        if window.iter().any(u8::is_ascii_uppercase) && window.iter().any(u8::is_ascii_lowercase) {
            return Some(start..end);
        }
        start = end;
    }
    None
}

/// Inserts a newline before `text`, unless `output` or `text` is empty.
pub fn append_line(output: &mut String, text: &str) {
    if !output.is_empty() && !text.is_empty() {
        append_text(output, "\n");
    }
    append_text(output, text);
}

/// Appends a `key: text` line, unless `text` is empty.
pub fn append_pair(output: &mut String, key: &str, text: &str) {
    if text.is_empty() {
        return;
    }
    // Most attributes are too short to contain base64 or to be truncated.
    if key.len() + text.len() < MIN_BASE64_BYTES
        && output.len() + MIN_BASE64_BYTES + "\n: ".len() < MAX_TEXT_BYTES
    {
        if !output.is_empty() {
            output.push('\n');
        }
        output.push_str(key);
        output.push_str(": ");
        output.push_str(text);
    } else {
        append_line(output, key);
        append_text(output, ": ");
        append_text(output, text);
    }
}

/// Appends a `key: value` line, unless `value` is null or an empty string.
pub fn append_field(output: &mut String, key: &str, value: Json) {
    if value.is_container() {
        append_line(output, key);
        append_text(output, ": ");
        append_value(output, value);
    } else {
        append_pair(output, key, &value.to_text());
    }
}

/// Appends a line for each of `keys` that `object` has.
pub fn append_fields(output: &mut String, object: Json, keys: &[&str]) {
    for key in keys {
        append_field(output, key, object.get_field(key));
    }
}

/// Appends a string verbatim, an object as a line for each field, or each part of an array.
pub fn append_content(output: &mut String, content: Json) {
    if content.is_object() {
        append_object(output, content);
    } else {
        append_line(output, &content.to_text());
    }
    for part in content.iter_elements() {
        if !part.is_object() {
            append_content(output, part);
            continue;
        }
        match part.get_field("text") {
            text if text.is_string() => append_content(output, text),
            _ => append_object(output, part),
        }
    }
}

fn append_object(output: &mut String, object: Json) {
    if object.is_empty() {
        append_line(output, "{}");
    }
    for (key, value) in object.iter_entries() {
        append_field(output, &key.to_text(), value);
    }
}

/// The text that [`append_content`] appends to an empty string.
pub fn format_content(content: Json) -> Text {
    let mut text = Text::default();
    extend_text(&mut text, content);
    text
}

/// Like [`append_content`], but copies a string that needs no changes only once.
pub fn extend_text(output: &mut Text, content: Json) {
    let bytes = content.as_str().as_bytes();
    if output.is_empty()
        && content.is_string()
        && bytes.len() <= MAX_TEXT_BYTES
        && find_base64(bytes, bytes.len()).is_none()
    {
        *output = content.to_text().into_owned().into();
    } else {
        append_content(output.to_mut(), content);
    }
}

/// Appends `value` on one line, with each scalar as it is spelled in the file.
fn append_value(output: &mut String, value: Json) {
    if output.len() > MAX_TEXT_BYTES {
        return;
    }
    if value.is_array() {
        append_text(output, "[");
        for (index, element) in value.iter_elements().enumerate() {
            if index > 0 {
                append_text(output, ", ");
            }
            append_value(output, element);
        }
        append_text(output, "]");
    } else if value.is_object() {
        append_text(output, "{");
        for (index, (key, field)) in value.iter_entries().enumerate() {
            if index > 0 {
                append_text(output, ", ");
            }
            append_value(output, key);
            append_text(output, ": ");
            append_value(output, field);
        }
        append_text(output, "}");
    } else {
        append_text(output, value.as_source());
    }
}

/// The start of `text` on one line, or `fallback` if `text` is blank.
pub fn format_title(text: &str, fallback: &'static str) -> Text {
    let text = text.trim_ascii();
    let prefix = &text[..text.floor_char_boundary(MAX_TITLE_BYTES)];
    let mut title = String::with_capacity(prefix.len() + '…'.len_utf8());
    let mut remainder = prefix;
    // Most whitespace is a single space, which needs no replacement.
    let is_irregular = |&[first, second]: &[u8; 2]| first < b' ' || first.max(second) == b' ';
    while let Some(offset) = remainder.as_bytes().array_windows().position(is_irregular) {
        title.push_str(&remainder[..offset]);
        title.push(' ');
        remainder = remainder[offset + 1..].trim_ascii_start();
    }
    title.push_str(remainder.trim_ascii_end());
    if prefix.len() < text.len() {
        title.push('…');
    }
    if title.is_empty() {
        fallback.into()
    } else {
        title.into()
    }
}

/// A name from the file: verbatim up to [`MAX_NAME_BYTES`], and otherwise as a title.
pub fn format_name(value: Json, fallback: &'static str) -> Text {
    let text = value.to_text();
    if (1..=MAX_NAME_BYTES).contains(&text.len()) {
        text.into_owned().into()
    } else {
        format_title(&text, fallback)
    }
}
