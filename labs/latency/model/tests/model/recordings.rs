//! Runs whose requests come from a file.

use kit_model::{Simulation, Timeline};
use latency_model::{Run, create_suggestion};

use crate::support::{get_error_message, get_report, import_analysis, parse_config, parse_params};

const BUCKET_PARAMS: &str = "rate=2 burst=3";
const CANONICAL_CSV: &str = "time,cost\n0,2\n0.25,0\n0.25,4\n0.5,2\n0.75,1\n1.125,1\n";

fn create_file_timeline(params: &str, file_text: &str) -> Timeline<Run> {
    let run = Run::new(parse_config(params), Some(import_analysis(file_text)));
    Timeline::from_simulation(run, parse_params(params))
}

#[test]
fn report_counts_limiter_decisions_when_queue_overflows() {
    let report = get_report("rate=2 burst=3 workers=1 queue=0 work=5000", CANONICAL_CSV);
    assert_eq!(report["admitted"], 4);
    assert_eq!(report["refused"], 2);
    assert_eq!(report["variants"][0]["overflowed"], 3);
}

#[test]
fn report_is_equal_for_csv_dialects() {
    let get_comparable_report = |file_text: &str| {
        let mut report = get_report(BUCKET_PARAMS, file_text);
        // These fields depend on the file's own clock.
        report["file"].take();
        report["warnings"].take();
        report
    };
    let expected = get_comparable_report(CANONICAL_CSV);
    for file_text in [
        "\u{feff}Time, COST\r\n0,2\r\n\r\n,\r\n0.25,0\r\n0.25,4\r\n 0.5 ,2.0\r\n0.75,\r\n1.125,1",
        "Load test, Tuesday\n\ncost;note;time\n\
         2;a,b;0\n0;;0,25\n4;\"x\ny\";0,25\n2;;0,5\n1;;0,75\n1;;1,125\n",
        "time;cost\n1 000;2\n1.000,25;0\n1 000,25;4\n1000,5;2\n1000,75;1\n1.001,125;1\n",
        "time\tcost\n1.125\t1\n0\t2\n2.5e-1\t0\n0.25\t4\n0.49999999999999994\t2\n0.75\t1\n",
        "time|cost\r1767225600|2\r1767225600.25|0\r1767225600.25|4\r\
         1767225600.5|2\r1767225600.75|1\r1767225601.125|1\r",
    ] {
        assert_eq!(get_comparable_report(file_text), expected, "{file_text:?}");
    }
}

#[test]
fn report_counts_and_locates_skipped_rows() {
    let report = get_report(
        BUCKET_PARAMS,
        "time,cost\r\n0,1\r\n\r\nsoon,1\r\n1,0.5\r\n2,1\r\n",
    );
    assert_eq!(report["requests"], 2);
    assert_eq!(report["skipped"], 2);
    assert_eq!(
        report["skipped_because"][0],
        "line 4: time must be in seconds, from 0, or a date such as 2027-01-31T12:00:00Z, \
         not \"soon\"."
    );
    assert_eq!(
        report["skipped_because"][1],
        "line 5: cost must be a whole number of tokens, not \"0.5\"."
    );
}

#[test]
fn report_rejects_invalid_file_with_cause() {
    for (file_text, expected) in [
        ("", "it is empty"),
        ("when\n1\n", "no header row"),
        ("time\n", "no rows"),
        ("time\n12:00\n", "line 2: time must be in seconds"),
        ("time\n0,5\n", "line 2: more cells"),
        ("time;cost\n1,500;1\n", "thousands separator"),
        ("time,cost\n\"1,500\",1\n2.5,1\n", "thousands separator"),
        ("time\n0\n1767225600\n", "more than 10 years"),
    ] {
        let message = get_error_message(BUCKET_PARAMS, file_text);
        assert!(message.contains(expected), "{file_text:?}: {message}");
    }
}

#[test]
fn report_counts_only_file_requests() {
    for params in [
        "crowd_at=0.1 limiter=none",
        "actions=v1_0r_1r",
        "preset=flash-crowd crowd_at=1",
    ] {
        assert_eq!(get_report(params, CANONICAL_CSV)["requests"], 6, "{params}");
    }
}

#[test]
fn suggestion_removes_and_restores_limit_with_open_file() {
    for (params, expected_label) in [
        ("", "Replay with no limit"),
        ("limiter=none", "Add the token bucket"),
    ] {
        let mut timeline = create_file_timeline(params, CANONICAL_CSV);
        let suggestion = create_suggestion(timeline.run_to_playhead());
        assert_eq!(suggestion.label, expected_label);
        assert!(
            suggestion
                .changes
                .iter()
                .all(|(param, _)| param.name != "crowd_at")
        );
    }
}

#[test]
fn timeline_covers_entire_file_after_settings_change() {
    let file_text: String = (0..100)
        .map(|second| format!("{{\"ts\":{}}}\n", 1_801_396_806 + second))
        .collect();
    let mut timeline = create_file_timeline("", &file_text);
    let run = timeline.get_simulation();
    assert_eq!(run.get_initial_time(), run.get_end_time());
    for (params, expected_count) in [
        ("limiter=fixed-window window=60", 100),
        ("stamps=exact", 100),
        ("per=client", 0),
        ("window=3600", 100),
    ] {
        timeline.apply_settings(parse_params(params));
        assert_eq!(
            timeline.run_to_playhead().request_count,
            expected_count,
            "{params}"
        );
    }
}

#[test]
fn fixed_window_follows_file_clock() {
    let report = get_report(
        "limiter=fixed-window window=60 limit=1",
        "time\n58.5\n59.5\n60.5\n",
    );
    assert_eq!(report["refused"], 1);
    assert_eq!(report["file"]["refused"], 1);
}
