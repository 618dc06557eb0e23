//! Text for XML documents.

/// Removes the characters that XML 1.0 does not allow, even when escaped.
pub fn remove_invalid_xml_characters(text: &str) -> String {
    let is_forbidden = |character: char| {
        character < ' ' && !matches!(character, '\t' | '\n' | '\r')
            || matches!(character, '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_forbidden, "")
}
