//! Compares the results for rounded timestamps with the same limiters at many true arrival times.

use std::collections::BTreeMap;

use kit_model::{Job, Nanos, RandomStream, SECOND};
use kit_test_support::read_corpus_file;
use latency_model::format::{format_recommendation, format_refusal_summary};
use latency_model::limiter::Limiter;
use latency_model::{Algorithm, create_report, generate_sample_log};
use serde_json::Value;

use crate::support::{
    Row, create_sizing_job, format_csv, get_error_message, get_file_report, get_report,
    import_analysis, parse_params, parse_rule, sample_item, to_integer,
};

const START_TIME: Nanos = Nanos::from_secs(1_801_396_801);
/// The offset of the last instant in a second.
const MAX_OFFSET: Nanos = Nanos(SECOND.0 - 1);

/// Rows in `second_count` distinct integer seconds, from [`START_TIME`].
fn generate_rows(
    random: &mut RandomStream,
    second_count: u64,
    max_cost: u64,
    client_count: u64,
) -> Vec<Row> {
    let mut time = START_TIME;
    let mut rows = Vec::new();
    for _ in 0..second_count {
        let row_count = 1 + (random.sample_below(9) >> random.sample_below(3));
        for _ in 0..row_count {
            let cost = 1 + random.sample_below(max_cost);
            let client_id = random.sample_below(client_count);
            rows.push(Row {
                time,
                cost,
                client_id,
            });
        }
        time += Nanos::from_secs(sample_item(random, &[1, 1, 1, 2, 5]));
    }
    rows
}

/// The refusals of a limiter for each client, if each row arrives `get_offset(row.time)` later.
fn count_refusals(params: &str, rows: &[Row], mut get_offset: impl FnMut(Nanos) -> Nanos) -> u64 {
    let mut arrivals: Vec<Row> = rows
        .iter()
        .map(|row| Row {
            time: row.time + get_offset(row.time),
            ..*row
        })
        .collect();
    arrivals.sort_unstable();
    let rule = parse_rule(params);
    let mut limiters = BTreeMap::new();
    let mut refused_count = 0;
    for row in arrivals {
        let limiter = limiters
            .entry(row.client_id)
            .or_insert_with(|| Limiter::new(rule));
        refused_count += u64::from(limiter.try_admit(row.time, row.cost).is_none());
    }
    refused_count
}

#[test]
fn smallest_burst_equals_bound_over_all_second_ranges() {
    for seed in 0..300 {
        let mut random = RandomStream::new(seed, 0);
        let rows = generate_rows(&mut random, 12, 3, 1);
        let rate_tenths = random.sample_below(120);
        let mut expected_tenths = 0_u64;
        for first in &rows {
            for last in &rows {
                let tokens: u64 = rows
                    .iter()
                    .filter(|row| (first.time..=last.time).contains(&row.time))
                    .map(|row| row.cost)
                    .sum();
                let refill_secs = last.time.saturating_sub(first.time + SECOND) / SECOND;
                let deficit_tenths = (tokens * 10).saturating_sub(rate_tenths * refill_secs);
                expected_tenths = expected_tenths.max(deficit_tenths);
            }
        }
        let report = get_report(&format!("rate={rate_tenths}e-1"), &format_csv(&rows));
        assert_eq!(
            report["smallest_burst"],
            expected_tenths.div_ceil(10),
            "seed {seed}"
        );
    }
}

#[test]
fn refused_count_bounds_every_limiter_at_true_times() {
    let mut zero_bound_counts = [0_u64; 5];
    for seed in 0..1_500 {
        let mut random = RandomStream::new(seed, 1);
        let algorithm_index = seed as usize % 5;
        let algorithm = Algorithm::ALL[algorithm_index].get_value();
        let max_cost = sample_item(&mut random, &[1, 1, 3]);
        let rows = generate_rows(&mut random, 10, max_cost, 2);
        let capacity = 1 + random.sample_below(16);
        let window = sample_item(&mut random, &["0.25", "0.7", "1", "1.5", "2", "3.3", "4"]);
        let rate_tenths = random.sample_below(60);
        let params = format!(
            "per=client limiter={algorithm} rate={rate_tenths}e-1 burst={capacity} \
             limit={capacity} window={window}"
        );
        let report = get_report(&params, &format_csv(&rows));
        let bound = to_integer(&report["file"]["refused"]);
        assert_eq!(report["refused"], bound, "seed {seed}");
        zero_bound_counts[algorithm_index] += u64::from(bound == 0);
        // With mixed costs, only a bound of 0 is guaranteed.
        if max_cost > 1 && bound > 0 {
            continue;
        }
        for trial_index in 0..40 {
            let sample_offset =
                |time: Nanos| match RandomStream::new(time / SECOND, trial_index).sample_below(5) {
                    0 | 1 => Nanos::ZERO,
                    2 | 3 => MAX_OFFSET,
                    _ => Nanos(random.sample_below(SECOND.0)),
                };
            let refused_count = count_refusals(&params, &rows, sample_offset);
            assert!(refused_count <= bound, "seed {seed}: {params}");
        }
    }
    assert!(
        zero_bound_counts
            .iter()
            .all(|count| (30..270).contains(count)),
        "{zero_bound_counts:?}"
    );
}

#[test]
fn refused_count_is_attained_by_bucket_at_some_true_times() {
    for seed in 0..100 {
        let mut random = RandomStream::new(seed, 2);
        let rows = generate_rows(&mut random, 6, 1, 1);
        // The rate's last digit keeps each refill away from an integer number of tokens.
        let params = format!(
            "rate={}.01 burst={}",
            random.sample_below(6),
            1 + random.sample_below(9)
        );
        let mut times: Vec<Nanos> = rows.iter().map(|row| row.time).collect();
        times.dedup();
        // Bit `i` of `mask` moves the requests at `times[i]` to the end of their second.
        let count_refusals_for_mask = |mask: u64| {
            count_refusals(&params, &rows, |time| {
                let index = times.binary_search(&time).unwrap();
                MAX_OFFSET * ((mask >> index) & 1)
            })
        };
        let mask_count = 1_u64 << times.len();
        let expected = (0..mask_count).map(count_refusals_for_mask).max().unwrap();
        let report = get_report(&params, &format_csv(&rows));
        assert_eq!(report["refused"], expected, "seed {seed}");
    }
}

#[test]
fn grid_cells_equal_worst_case_of_each_bucket() {
    for seed in 0..12 {
        let mut random = RandomStream::new(seed, 3);
        let csv = format_csv(&generate_rows(&mut random, 15, 1 + seed % 2, 1 + seed % 3));
        let file_report = get_file_report("per=client", &csv);
        let bursts = file_report["bursts"].as_array().unwrap();
        for row in file_report["refused_by_rate"].as_array().unwrap() {
            let expected: Value = bursts
                .iter()
                .map(|burst| format!("per=client rate={} burst={burst}", row["rate"]))
                .map(|params| get_report(&params, &csv)["refused"].take())
                .collect();
            assert_eq!(row["refused"], expected, "seed {seed}");
        }
    }
}

#[test]
fn report_treats_padded_and_mostly_integer_seconds_as_rounded() {
    let padded = "{\"@timestamp\":\"2027-01-31T12:00:00.000Z\"}\n\
                  {\"@timestamp\":\"2027-01-31T12:00:01.000Z\"}\n"
        .repeat(5);
    let mostly_integer = padded.clone() + "{\"@timestamp\":\"2027-01-31T12:00:30.250Z\"}\n";
    for file_text in [padded, mostly_integer] {
        assert_eq!(get_report("rate=50", &file_text)["smallest_burst"], 10);
        assert_eq!(
            get_report("rate=50 stamps=exact", &file_text)["smallest_burst"],
            5
        );
    }
}

#[test]
fn report_sizes_ambiguous_seconds_for_worst_case() {
    for seed in 0..20 {
        let mut rows = generate_rows(&mut RandomStream::new(seed, 4), 12, 1, 2);
        for row in &mut rows {
            row.time -= START_TIME;
        }
        let csv = format_csv(&rows);
        let auto = get_report("rate=4 burst=4 stamps=auto", &csv);
        let exact = get_report("rate=4 burst=4 stamps=exact", &csv);
        let rounded = get_report("rate=4 burst=4 stamps=spread", &csv);
        assert_eq!(auto["refused"], exact["refused"], "seed {seed}");
        assert_eq!(auto["file"]["refused"], exact["refused"], "seed {seed}");
        assert_eq!(
            auto["file"]["smallest_burst_if_exact"], exact["smallest_burst"],
            "seed {seed}"
        );
        assert_eq!(
            auto["file"]["refused_if_rounded"], rounded["refused"],
            "seed {seed}"
        );
        assert_eq!(
            auto["smallest_burst"], rounded["smallest_burst"],
            "seed {seed}"
        );
        assert_eq!(
            auto["file"]["refused_by_rate"], rounded["file"]["refused_by_rate"],
            "seed {seed}"
        );
    }
}

#[test]
fn format_refusal_summary_gives_both_interpretations_of_ambiguous_seconds() {
    let mut job = create_sizing_job("rate=2 burst=2", import_analysis("time\n0\n0\n1\n1\n"));
    job.run_to_completion();
    let result = job.result.unwrap();
    assert_eq!(
        format_refusal_summary(&result),
        "This limit refuses 0 of 4 requests. If the times are rounded, it may refuse 2."
    );
    let recommendation = format_recommendation(&result);
    assert!(
        recommendation.ends_with("holds 4 tokens. Exact times would need 2."),
        "{recommendation}"
    );
}

#[test]
fn report_rejects_minute_resolution() {
    let rows: String = (0..30)
        .map(|index| format!("2027-01-31 12:0{}:00\n", index / 5))
        .collect();
    let csv = format!("time\n{rows}");
    assert!(get_error_message("", &csv).contains("whole minute"));
    assert_eq!(get_report("stamps=spread", &csv)["requests"], 30);
    assert_eq!(
        get_report("", &format!("{csv}2027-01-31 12:06:01\n"))["requests"],
        31
    );
}

#[test]
fn list_recommended_changes_selects_bucket_that_refuses_nothing() {
    let log = generate_sample_log();
    for algorithm in Algorithm::ALL {
        let params = format!("limiter={} limit=1 burst=1", algorithm.get_value());
        let mut job = create_sizing_job(&params, import_analysis(&log));
        job.run_to_completion();
        let mut settings = parse_params(&params);
        for (param, value) in job.result.unwrap().list_recommended_changes() {
            settings.set_value(param.name, &value).unwrap();
        }
        let json = create_report(settings, Some(&log)).unwrap();
        let report: Value = serde_json::from_str(&json).unwrap();
        assert_eq!(report["refused"], 0, "{params}");
        assert!(report["configuration"]["nginx"].is_string(), "{params}");
    }
}

#[test]
#[ignore = "needs FIELDLAB_CORPUS"]
fn refused_count_bounds_recorded_nginx_refusals() {
    let log = read_corpus_file("latency/access-combined.log");
    for (params, nginx_refused_count) in [
        ("rate=50 burst=2", 150),
        ("rate=50 burst=9", 52),
        ("rate=30 burst=15", 37),
    ] {
        let refused_count = to_integer(&get_report(params, &log)["refused"]);
        assert!(refused_count >= nginx_refused_count, "{params}");
    }
}
