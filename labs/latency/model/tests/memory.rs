//! Peak heap use with many clients. The allocator is global, so this binary has one test.

use kit_test_support::parse_settings;
use latency_model::{LAB, create_report};
use peak_alloc::PeakAlloc;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

const REQUEST_COUNT: usize = 400_000;

/// The peak bytes per client, in excess of those with one limiter for all traffic.
fn measure_bytes_per_client(client_count: usize, window_secs: u64) -> usize {
    let mut file_text = "time,client\n".to_owned();
    for index in 0..REQUEST_COUNT {
        file_text += &format!("{index}e-3,c{}\n", index * 7_919 % client_count);
    }
    let measure_peak_bytes = |scope: &str| {
        let params = format!("limiter=sliding-log window={window_secs} per={scope}");
        let settings = parse_settings(&LAB, &params);
        ALLOCATOR.reset_peak_usage();
        create_report(settings, Some(&file_text)).unwrap();
        ALLOCATOR.peak_usage()
    };
    let shared_bytes = measure_peak_bytes("all");
    let per_client_bytes = measure_peak_bytes("client");
    per_client_bytes.saturating_sub(shared_bytes) / client_count
}

#[test]
fn sliding_log_uses_little_memory_per_client() {
    // Each client sends one request, and is evicted after the window.
    let transient_bytes = measure_bytes_per_client(REQUEST_COUNT, 2);
    // Each client sends two requests within the window, so checkpoints cannot share its limiters.
    let recurring_bytes = measure_bytes_per_client(REQUEST_COUNT / 2, 3_600);
    assert!(transient_bytes < 200, "{transient_bytes} bytes");
    assert!(recurring_bytes < 1_200, "{recurring_bytes} bytes");
}
