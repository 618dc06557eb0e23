use kit_model::SECOND;
use serde_json::json;

use crate::examples::{
    create_atif_document, create_codex_rollout, create_console_spans, create_langfuse_document,
    create_user_line,
};
use crate::{assert_has_note, get_count, import_records};

#[test]
fn importer_rejects_impossible_dates_and_notes_them() {
    for timestamp in [
        "2026-02-31T00:00:00Z",
        "2026-00-10T00:00:00Z",
        "2026-01-00T00:00:00Z",
        "2026-02-29T00:00:00Z",
    ] {
        let mut records = [
            create_user_line(0, json!("First")),
            create_user_line(1, json!("Second")),
            create_user_line(2, json!("Third")),
        ];
        records[1]["timestamp"] = json!(timestamp);
        let log = import_records(&records);
        assert_eq!(
            (log.get_events()[1].start, log.get_end_time()),
            (None, Some(2 * SECOND)),
            "{timestamp}"
        );
        assert_has_note(&log, "1 timestamp is not valid");
    }
}

#[test]
fn importer_counts_invalid_timestamps_in_every_format() {
    for (mut records, pointer) in [
        (create_codex_rollout(), "/timestamp"),
        (create_console_spans(), "/end_time"),
        (
            vec![create_langfuse_document()["observations"][0].clone()],
            "/startTime",
        ),
        (vec![create_atif_document()], "/steps/0/timestamp"),
    ] {
        match pointer {
            "/startTime" => records[0]["traceId"] = json!("t"),
            "/steps/0/timestamp" => records[0]["steps"][0]["timestamp"] = json!(""),
            _ => {}
        }
        assert_eq!(
            get_count(&import_records(&records), "invalid_timestamps"),
            None,
            "{pointer}"
        );
        *records[0].pointer_mut(pointer).unwrap() = json!("2026-04-31T00:00:00Z");
        assert_eq!(
            get_count(&import_records(&records), "invalid_timestamps"),
            Some(1),
            "{pointer}"
        );
    }
}
