/// The redraw interval during playback. Numbers that change faster cannot be read.
const PLAYBACK_INTERVAL_MS: f64 = 400.0;
/// The redraw interval during a drag, and the longest gap between two edits of one drag.
const DRAG_INTERVAL_MS: f64 = 200.0;
/// This many consecutive edits are treated as a drag.
const MIN_DRAG_EDITS: u32 = 4;

/// Limits how often a player's numbers and charts are redrawn.
#[derive(Default)]
pub struct RedrawThrottle {
    /// Whether an edit has not been drawn yet.
    pub is_stale: bool,
    is_edited_this_frame: bool,
    consecutive_edit_count: u32,
    last_edit_ms: f64,
    last_redraw_ms: f64,
}

impl RedrawThrottle {
    pub fn record_edit(&mut self) {
        self.is_stale = true;
        self.is_edited_this_frame = true;
    }

    /// Call this once per frame. Returns whether to redraw.
    pub fn poll_redraw(&mut self, now_ms: f64, is_playing: bool) -> bool {
        if std::mem::take(&mut self.is_edited_this_frame) {
            if now_ms - self.last_edit_ms >= DRAG_INTERVAL_MS {
                self.consecutive_edit_count = 0;
            }
            self.consecutive_edit_count += 1;
            self.last_edit_ms = now_ms;
        }
        let interval_ms = if self.is_stale && self.consecutive_edit_count >= MIN_DRAG_EDITS {
            DRAG_INTERVAL_MS
        } else if !self.is_stale && is_playing {
            PLAYBACK_INTERVAL_MS
        } else {
            0.0
        };
        let should_redraw = now_ms - self.last_redraw_ms >= interval_ms;
        if should_redraw {
            self.last_redraw_ms = now_ms;
            self.is_stale = false;
        }
        should_redraw
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn poll_redraw_throttles_a_drag_but_draws_its_start_and_end() {
        let mut throttle = RedrawThrottle::default();
        let redrawn_frames = (0..40).filter(|frame| {
            if *frame < 20 {
                throttle.record_edit();
            }
            throttle.is_stale && throttle.poll_redraw(f64::from(1_000 + 20 * frame), false)
        });
        assert_eq!(redrawn_frames.collect::<Vec<_>>(), [0, 1, 2, 12, 22]);
    }
}
