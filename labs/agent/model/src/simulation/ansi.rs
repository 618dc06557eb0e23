const ESCAPE: char = '\u{1b}';

/// Removes ANSI escape sequences, each from its escape character through the next ASCII letter.
pub(super) fn strip_ansi_escapes(text: &str) -> String {
    let mut segments = text.split(ESCAPE);
    let mut plain_text = segments.next().unwrap_or_default().to_owned();
    for segment in segments {
        if let Some((_, suffix)) =
            segment.split_once(|character: char| character.is_ascii_alphabetic())
        {
            plain_text.push_str(suffix);
        }
    }
    plain_text
}
