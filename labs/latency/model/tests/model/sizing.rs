//! Compares sizing results with limiters that are run individually.

use std::collections::BTreeMap;

use kit_model::{Decimal, Job, Nanos, RandomStream, SECOND};
use kit_test_support::read_corpus_file;
use latency_model::limiter::Limiter;
use latency_model::{Algorithm, LimitScope, generate_sample_log};
use serde_json::{Value, json};

use crate::support::{
    Row, create_sizing_job, format_csv, get_file_report, get_report, import_analysis, parse_config,
    sample_item, to_integer, to_integers,
};

struct ExpectedRefusals {
    count: u64,
    first_time: Nanos,
}

/// Bursts and idle intervals, from 1, 4 or 90 clients.
fn generate_rows(random: &mut RandomStream) -> Vec<Row> {
    let client_count = sample_item(random, &[1, 4, 90]);
    let mut time = Nanos::ZERO;
    let mut rows = Vec::new();
    for _ in 0..=random.sample_below(250) {
        let max_gap_ms = sample_item(random, &[1, 20, 300, 4_000]);
        time += Nanos::from_millis(random.sample_below(max_gap_ms));
        let cost = sample_item(random, &[1, 1, 1, 0, 3]);
        let client_id = random.sample_below(client_count);
        rows.push(Row {
            time,
            cost,
            client_id,
        });
    }
    rows
}

/// The rows that are refused by a limiter for each client, or by one for all, as `params` selects.
fn list_refused_rows(params: &str, rows: &[Row]) -> Vec<Row> {
    let config = parse_config(params);
    let mut limiters = BTreeMap::new();
    let mut refused_rows = Vec::new();
    for row in rows {
        let key = (config.scope == LimitScope::Client).then_some(row.client_id);
        let limiter = limiters
            .entry(key)
            .or_insert_with(|| Limiter::new(config.rule));
        if limiter.try_admit(row.time, row.cost).is_none() {
            refused_rows.push(*row);
        }
    }
    refused_rows
}

#[test]
fn smallest_burst_is_minimal_capacity_that_refuses_nothing() {
    for seed in 0..400 {
        let mut random = RandomStream::new(seed, 0);
        let mut rows = generate_rows(&mut random);
        // Odd seeds have rounded timestamps.
        if seed % 2 == 1 {
            for row in &mut rows {
                row.time = row.time.round_down_to(SECOND);
            }
        }
        let csv = format_csv(&rows);
        let rate = Decimal::from_billionths(
            random.sample_below(40 * Decimal::SCALE) >> (random.sample_below(3) * 4),
        );
        let scope = sample_item(&mut random, &["all", "client"]);
        let params = format!("rate={rate} stamps=spread per={scope}");
        let smallest_burst = to_integer(&get_report(&params, &csv)["smallest_burst"]);
        let count_refusals = |burst: u64| {
            to_integer(&get_report(&format!("{params} burst={burst}"), &csv)["refused"])
        };
        assert_eq!(count_refusals(smallest_burst), 0, "seed {seed}");
        assert!(
            smallest_burst == 0 || count_refusals(smallest_burst - 1) > 0,
            "seed {seed}"
        );
    }
}

#[test]
fn report_refusals_by_client_and_time_match_individual_limiters() {
    for seed in 0..300 {
        let rows = generate_rows(&mut RandomStream::new(seed, 1));
        let algorithm = Algorithm::ALL[seed as usize % 6].get_value();
        let scope = if seed / 6 % 2 == 1 { "all" } else { "client" };
        let params = format!("limiter={algorithm} per={scope} rate=0.4 burst=3 limit=3 window=5");
        let refused_rows = list_refused_rows(&params, &rows);
        let report = get_report(&params, &format_csv(&rows));
        let file_report = &report["file"];
        assert_eq!(report["refused"], refused_rows.len(), "seed {seed}");
        assert_eq!(file_report["refused"], refused_rows.len(), "seed {seed}");

        let actual_by_bin = to_integers(&file_report["refused_by_span"]);
        let bin_duration_secs = to_integer(&file_report["span_s"]);
        let mut expected_by_bin = vec![0_u64; actual_by_bin.len()];
        let mut expected_by_client = BTreeMap::new();
        for row in refused_rows {
            let refusals = expected_by_client
                .entry(format!("c{}", row.client_id))
                .or_insert(ExpectedRefusals {
                    count: 0,
                    first_time: row.time,
                });
            refusals.count += 1;
            let offset_secs = row.time / SECOND - rows[0].time / SECOND;
            expected_by_bin[(offset_secs / bin_duration_secs) as usize] += 1;
        }
        assert_eq!(actual_by_bin, expected_by_bin, "seed {seed}");
        assert_eq!(
            file_report["clients_refused"],
            expected_by_client.len(),
            "seed {seed}"
        );

        let mut expected_counts: Vec<u64> = expected_by_client
            .values()
            .map(|refusals| refusals.count)
            .collect();
        expected_counts.sort_unstable();
        expected_counts.reverse();
        expected_counts.truncate(8);
        let listed_clients = file_report["most_refused"].as_array().unwrap();
        let actual_counts: Vec<u64> = listed_clients
            .iter()
            .map(|client| to_integer(&client["refused"]))
            .collect();
        assert_eq!(actual_counts, expected_counts, "seed {seed}");
        for client in listed_clients {
            let expected = &expected_by_client[client["client"].as_str().unwrap()];
            let expected_time = format!("{} s", expected.first_time / SECOND);
            assert_eq!(client["refused"], expected.count, "seed {seed}");
            assert_eq!(client["first_refused"], expected_time, "seed {seed}");
        }
    }
}

#[test]
fn grid_cells_equal_refusals_of_each_bucket() {
    for seed in 0..60 {
        let rows = generate_rows(&mut RandomStream::new(seed, 2));
        let scope_param = if seed % 2 == 1 {
            "per=client"
        } else {
            "per=all"
        };
        let file_report = get_file_report(scope_param, &format_csv(&rows));
        let bursts = to_integers(&file_report["bursts"]);
        assert!(
            bursts.is_sorted_by(|left, right| left < right),
            "{bursts:?}"
        );
        for grid_row in file_report["refused_by_rate"].as_array().unwrap() {
            let expected: Value = bursts
                .iter()
                .map(|burst| format!("{scope_param} rate={} burst={burst}", grid_row["rate"]))
                .map(|params| list_refused_rows(&params, &rows).len())
                .collect();
            assert_eq!(grid_row["refused"], expected, "seed {seed}");
        }
    }
}

#[test]
fn random_spreads_match_uniform_arrival_times() {
    // Each pair is alone in its second. Its second request is refused if the gap is below 0.5 s,
    // which has a probability of 3/4 with uniform times, and of 0 with an even spread.
    let log: String = (0..8_000)
        .map(|index| format!("{{\"time\":{}}}\n", index / 2 * 3))
        .collect();
    let file_report = get_file_report("rate=2 burst=1", &log);
    let range = to_integers(&file_report["refused_range"]);
    assert!((2_880..2_990).contains(&range[0]), "{range:?}");
    assert!((3_010..3_120).contains(&range[1]), "{range:?}");
    assert_eq!(file_report["even_spread"]["refused"], 0);
    assert_eq!(file_report["random_spreads"], 39);
    assert_eq!(file_report["smallest_burst_range"], json!([2, 2]));
    assert_eq!(
        get_report("rate=2 burst=1 stamps=exact", &log)["refused"],
        4_000
    );
}

#[test]
fn sizing_job_result_is_independent_of_step_size_and_previous_jobs() {
    let log = generate_sample_log();
    let reused_analysis = import_analysis(&log);
    for params in [
        "rate=5",
        "rate=5 per=client",
        "rate=5 per=client seed=2",
        "stamps=exact",
        "limiter=sliding-log",
    ] {
        let mut stepped_job = create_sizing_job(params, reused_analysis.clone());
        let mut previous_percent = 0;
        while !stepped_job.run_step(77) {
            let percent = stepped_job.get_progress_percent().unwrap();
            assert!((previous_percent..=100).contains(&percent));
            previous_percent = percent;
        }
        let mut reference_job = create_sizing_job(params, import_analysis(&log));
        reference_job.run_to_completion();
        assert!(reference_job.result.is_some(), "{params}");
        assert!(stepped_job.result == reference_job.result, "{params}");
    }
}

#[test]
fn per_client_limit_refuses_only_scraper_in_sample_log() {
    let log = generate_sample_log();
    let shared_report = get_file_report("per=all", &log);
    let per_client_report = get_file_report("per=client", &log);
    assert!(to_integer(&shared_report["clients_refused"]) > 30);
    assert_eq!(per_client_report["clients_refused"], 1);
    assert_eq!(
        per_client_report["most_refused"][0]["client"],
        "203.0.113.66"
    );
}

#[test]
#[ignore = "needs FIELDLAB_CORPUS"]
fn random_spreads_of_recorded_nginx_log_cover_true_refusals() {
    let read_poisson_lines = |file_name: &str| -> String {
        let log = read_corpus_file(&format!("latency/{file_name}"));
        log.lines()
            .filter(|line| line.contains("/poisson"))
            .map(|line| format!("{line}\n"))
            .collect()
    };
    let rounded_log = read_poisson_lines("access-combined.log");
    let mut precise_log = String::new();
    for line in read_poisson_lines("access-timed.log").lines() {
        let cells: Vec<&str> = line.split(' ').collect();
        precise_log += &format!(
            "{}\n",
            json!({ "msec": cells[0], "request_time": cells[1] })
        );
    }
    for (rate, true_count, even_spread_count) in [(10, 89_u64, 84), (20, 7, 0)] {
        let params = format!("rate={rate} burst=6");
        let report = get_report(&params, &rounded_log);
        let exact_report = get_report(&format!("{params} stamps=exact"), &rounded_log);
        assert_eq!(report["requests"], 300);
        assert_eq!(report["skipped"], 0);
        assert_eq!(get_report(&params, &precise_log)["refused"], true_count);
        assert_eq!(exact_report["refused"], 174);
        assert_eq!(report["file"]["even_spread"]["refused"], even_spread_count);
        assert!(to_integer(&report["refused"]) >= 174);
        let range = to_integers(&report["file"]["refused_range"]);
        assert!((range[0]..=range[1]).contains(&true_count), "{range:?}");
    }
}
