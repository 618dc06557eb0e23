const CLAIMED_MARKER: &str = "<!-- claimed -->";
const FINISHED_MARKER: &str = "<!-- finished -->";

/// The two records of a session's claim on an issue.
#[derive(Default)]
pub(super) struct ClaimState {
    /// Whether a session's `run.json` is on disk.
    has_run_file: bool,
    /// The comment on the issue.
    comment: String,
}

impl ClaimState {
    /// Either record holds the issue. A claim is ended by an event, never by a timeout.
    pub fn is_held(&self) -> bool {
        let has_marker = |marker: &str| self.comment.lines().any(|line| line == marker);
        self.has_run_file || (has_marker(CLAIMED_MARKER) && !has_marker(FINISHED_MARKER))
    }

    /// Writes both records. Returns whether another session's run file was overwritten.
    pub fn acquire_claim(&mut self) -> bool {
        CLAIMED_MARKER.clone_into(&mut self.comment);
        std::mem::replace(&mut self.has_run_file, true)
    }

    pub fn release_claim(&mut self) {
        self.has_run_file = false;
        self.comment.extend(["\n", FINISHED_MARKER]);
    }
}
