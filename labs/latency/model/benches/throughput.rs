//! Measures simulated requests per second, natively. Each request runs through all three variants.

use std::time::Instant;

use kit_model::Timeline;
use kit_test_support::parse_settings;
use latency_model::{LAB, Run};

const SCENARIOS: [&str; 3] = [
    "limiter=none workers=4 load=320 work=10 trip=0 serialise=0 spread=exponential queue=10000 \
     duration=10000",
    "preset=retry-storm duration=86400",
    "limiter=sliding-log limit=5000 load=3000 workers=256 work=50 retry=backoff duration=300",
];

fn main() {
    for params in SCENARIOS {
        let mut timeline = Timeline::<Run>::new(parse_settings(&LAB, params));
        let start_time = Instant::now();
        let request_count = timeline.run_to_playhead().request_count;
        let requests_per_second = request_count as f64 / start_time.elapsed().as_secs_f64();
        println!(
            "{:>6.2} million requests/s  {params}",
            requests_per_second / 1e6
        );
    }
}
