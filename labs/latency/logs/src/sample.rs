use std::ops::Range;

use kit_model::RandomStream;

const DURATION_SECS: u64 = 600;
const TICKS_PER_SECOND: u64 = 50;
const SCRAPER_ACTIVE_SECS: Range<u64> = 330..400;

/// A synthetic access log of ten minutes. Each page load is a burst of requests, and one scraper
/// sends requests at a high rate for about a minute. The addresses are reserved for documentation.
pub fn generate_sample_log() -> String {
    let mut random = RandomStream::new(1, 0);
    let mut log = String::new();
    let mut visitor_host = 0;
    let mut pending_request_count = 0;
    for tick in 0..DURATION_SECS * TICKS_PER_SECOND {
        let elapsed_secs = tick / TICKS_PER_SECOND;
        if pending_request_count == 0 && random.sample_below(60) == 0 {
            visitor_host = 1 + random.sample_below(200);
            pending_request_count = 2 + random.sample_below(7);
        }
        let address = if SCRAPER_ACTIVE_SECS.contains(&elapsed_secs) && random.sample_below(2) == 0
        {
            "203.0.113.66".to_owned()
        } else if pending_request_count > 0 {
            pending_request_count -= 1;
            format!("198.51.100.{visitor_host}")
        } else {
            continue;
        };
        let minute = elapsed_secs / 60;
        let second = elapsed_secs % 60;
        log += &format!(
            "{address} - - [01/Jan/2027:09:{minute:02}:{second:02} +0000] \"GET /\" 200 512\n"
        );
    }
    log
}
