//! Input that `serde_json` alone would reject or alter.

use agent_traces::Text;

use crate::import_text;

/// The output of a Claude Code message whose `content` has the given source text.
#[track_caller]
fn import_content(content: &str) -> Text {
    let line = format!(r#"{{"type":"user","uuid":"a","message":{{"content":{content}}}}}"#);
    let log = import_text(&line).unwrap();
    assert_eq!(log.source.skipped_count, 0);
    log.get_events()[0].output.clone()
}

#[test]
fn importer_preserves_key_order_and_spelling_of_values() {
    for value in [
        r#"{"z": 1.50, "a": 1e999, "z": 99999999999999999999999}"#,
        r#"[NaN, -Infinity, 01, "\ud83d", "\q\\", {"\udc00": null}]"#,
    ] {
        assert_eq!(
            import_content(&format!(r#"{{"key":{value}}}"#)),
            format!("key: {value}")
        );
    }
}

#[test]
fn importer_uses_first_of_duplicate_fields() {
    assert_eq!(import_content(r#""first","content":"second""#), "first");
}

#[test]
fn importer_accepts_unescaped_control_characters() {
    assert_eq!(import_content("\"a\tb\\n\u{7}\""), "a\tb\n\u{7}");
}

#[test]
fn importer_accepts_nesting_beyond_recursion_limit_of_serde_json() {
    let nested = format!("{}\"text\"{}", "[".repeat(250), "]".repeat(250));
    assert_eq!(import_content(&nested), "text");
}

#[test]
fn importer_decodes_escapes_in_displayed_keys() {
    assert_eq!(
        import_content(r#"{"caf\u00e9":1,"b":[2]}"#),
        "café: 1\nb: [2]"
    );
}

#[test]
fn importer_accepts_whitespace_around_every_token() {
    assert_eq!(
        import_content("\t{ \"a\" : [ 1 ,\r[ ] , { } ] , \"b\"\t: \" ,:\" } "),
        "a: [1, [], {}]\nb:  ,:"
    );
}

#[test]
fn importer_limits_numbers_to_400_digits() {
    let import_number = |digit_count| {
        let number = "1".repeat(digit_count);
        import_text(&format!(
            r#"{{"type":"user","uuid":"a","message":{{"content":{number}}}}}"#
        ))
    };
    assert!(import_number(400).is_ok());
    assert!(import_number(401).is_err());
}
