mod errors;
mod formats;
mod mutations;
mod references;

use kit_model::{Importer, Nanos, SECOND};
use latency_logs::{LogError, LogImporter, Recording};

/// 2027-01-31 12:00:00 UTC.
const NOON: Nanos = Nanos::from_secs(1_801_396_800);

fn import_text(text: &str) -> Result<Recording, LogError> {
    LogImporter::default().import_text(text)
}

/// The time as written in the file, the cost and the client name of each request.
fn list_requests(recording: &Recording) -> Vec<(Nanos, u32, &str)> {
    recording
        .entries
        .iter()
        .map(|entry| {
            let time = if recording.has_second_resolution {
                entry.time.round_down_to(SECOND)
            } else {
                entry.time
            };
            (time, entry.cost, recording.clients.get_name(entry.client))
        })
        .collect()
}
