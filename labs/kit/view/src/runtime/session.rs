use kit_model::Settings;

/// The running lab, as the element and the shared controls use it.
///
/// A [`Player`](crate::Player) is a session. A lab with several modes wraps it: it returns the
/// player from [`Self::get_inner`], and overrides only the methods that differ.
pub trait Session: Send + Sync {
    /// The session to which the default methods delegate.
    fn get_inner(&self) -> Option<&dyn Session> {
        None
    }

    /// Called when the settings change. `should_restart` is true if they were replaced by a preset,
    /// a reset or a link, rather than edited. An open file stays open.
    fn apply_settings(&self, settings: &Settings, should_restart: bool) {
        if let Some(inner) = self.get_inner() {
            inner.apply_settings(settings, should_restart);
        }
    }

    /// The settings that reproduce the displayed run, including its actions and playhead.
    fn get_run_settings(&self) -> Settings;

    fn create_report(&self) -> String;

    /// Called when the user cancels the work behind the progress overlay.
    fn cancel_work(&self) {
        if let Some(inner) = self.get_inner() {
            inner.cancel_work();
        }
    }

    /// Whether the run depends on a file, and so cannot be shared as a link.
    fn has_file(&self) -> bool {
        self.get_inner().is_some_and(Session::has_file)
    }

    /// Discards the open file and returns to the built-in data. Nothing else discards a file.
    fn close_file(&self, settings: &Settings) {
        if let Some(inner) = self.get_inner() {
            inner.close_file(settings);
        }
    }

    /// Returns the settings that Reset loads, given those that the lab was mounted with.
    fn prepare_reset(&self, initial_settings: Settings) -> Settings {
        match self.get_inner() {
            Some(inner) => inner.prepare_reset(initial_settings),
            None => initial_settings,
        }
    }

    /// Returns the settings that a preset's button loads, given the preset's own.
    fn merge_preset(&self, preset_settings: Settings) -> Settings {
        match self.get_inner() {
            Some(inner) => inner.merge_preset(preset_settings),
            None => preset_settings,
        }
    }
}
