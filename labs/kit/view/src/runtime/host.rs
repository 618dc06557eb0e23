use std::sync::Arc;

use kit_model::{Lab, Param, ParamChange, ParamError, ParamKind, Preset, Settings};
use leptos::prelude::*;

use super::lab_view::DisplayMode;
use super::session::Session;

/// The [`Host`] of the enclosing lab.
pub fn use_host() -> Host {
    expect_context()
}

pub(crate) struct HostOptions {
    pub settings: Settings,
    pub display_mode: DisplayMode,
    /// The URL of the lab's own page, or empty if it has none.
    pub page_url: String,
    pub is_interactive: bool,
}

/// The state that a lab shares with its element: settings, playback, notices and the open file.
#[derive(Clone, Copy)]
pub struct Host {
    pub lab: &'static Lab,
    /// False in a static render.
    pub is_interactive: bool,
    pub(crate) display_mode: RwSignal<DisplayMode>,
    pub(crate) is_visible: RwSignal<bool>,
    /// The requested playback state. The timeline advances only while `is_playing` and
    /// `is_visible` are true and the playhead is before the end time.
    pub(crate) is_playing: RwSignal<bool>,
    /// True while the timeline has not reached the playhead, so the displayed run is stale.
    pub(crate) is_busy: RwSignal<bool>,
    pub(crate) progress_percent: RwSignal<Option<u64>>,
    pub(crate) notice: RwSignal<String>,
    pub(crate) announcement: RwSignal<String>,
    /// The name and summary of the open file, or empty if no file is open.
    pub(crate) file_status: RwSignal<String>,
    /// Notified when anything but the clock changes the settings, actions, file or playhead.
    pub(crate) run_edited: Trigger,
    /// Notified when the element must dispatch `fieldlab-change`.
    pub(crate) run_changed: Trigger,
    settings: RwSignal<Settings>,
    active_preset: Memo<Option<&'static Preset>>,
    state: StoredValue<HostState>,
}

/// The part of a [`Host`] that is not reactive.
struct HostState {
    page_url: String,
    /// The settings that Reset restores.
    initial_settings: Settings,
    session: Option<Arc<dyn Session>>,
    /// Announcements are suppressed until this is true.
    has_interacted: bool,
}

impl Host {
    pub(crate) fn new(options: HostOptions) -> Self {
        let lab = options.settings.get_lab();
        let run_edited = Trigger::new();
        let settings = RwSignal::new(options.settings.clone());
        let state = StoredValue::new(HostState {
            page_url: options.page_url,
            initial_settings: options.settings,
            session: None,
            has_interacted: false,
        });
        let active_preset = Memo::new(move |_| {
            run_edited.track();
            let session = state.read_value().session.clone();
            let has_file = session.is_some_and(|session| session.has_file());
            settings
                .read()
                .get_unmodified_preset()
                .filter(|_| !has_file)
        });
        Self {
            lab,
            is_interactive: options.is_interactive,
            display_mode: RwSignal::new(options.display_mode),
            is_visible: RwSignal::new(false),
            is_playing: RwSignal::new(false),
            is_busy: RwSignal::new(false),
            progress_percent: RwSignal::new(None),
            notice: RwSignal::default(),
            announcement: RwSignal::default(),
            file_status: RwSignal::default(),
            run_edited,
            run_changed: Trigger::new(),
            settings,
            active_preset,
            state,
        }
    }

    /// Whether only the scene is rendered. This never changes, so it is not tracked.
    pub fn is_poster(self) -> bool {
        self.display_mode.get_untracked() == DisplayMode::Poster
    }

    /// Whether more than the scene and its main controls is displayed. Tracked.
    pub fn is_expanded(self) -> bool {
        matches!(
            self.display_mode.get(),
            DisplayMode::Full | DisplayMode::Page
        )
    }

    pub fn get_settings(self) -> ReadSignal<Settings> {
        self.settings.read_only()
    }

    /// The current value of `param`. Tracked.
    pub fn get_param_text(self, param: &Param) -> String {
        self.settings.read().get_text(param).to_owned()
    }

    pub fn try_set_param(self, param: &Param, text: &str) -> Result<(), ParamError> {
        let mut settings = self.settings.get_untracked();
        settings.set_value(param.name, text)?;
        self.mark_interacted();
        self.apply_settings(settings, false);
        Ok(())
    }

    /// Like [`Self::try_set_param`], but displays an error as a notice.
    pub fn set_param(self, param: &Param, text: &str) {
        if let Err(error) = self.try_set_param(param, text) {
            self.show_notice(error.to_string());
        }
    }

    /// Calls [`Self::set_param`] for each change, in order.
    pub fn set_params(self, changes: &[ParamChange]) {
        for (param, text) in changes {
            self.set_param(param, text);
        }
    }

    /// Inverts one flag of a [`ParamKind::Flags`] parameter.
    pub fn toggle_flag(self, param: &Param, flag: impl Into<usize>) {
        let ParamKind::Flags(choices) = param.kind else {
            panic!("parameter {} is not a flag set", param.name)
        };
        let index = flag.into();
        let flags = self.settings.read_untracked().get_flags(param);
        self.set_param(
            param,
            &flags
                .with_flag(index, !flags.contains(index))
                .to_param_value(choices),
        );
    }

    /// Restarts the run with `settings`.
    pub fn load_settings(self, settings: Settings) {
        self.mark_interacted();
        self.apply_settings(settings, true);
    }

    pub fn reset_settings(self) {
        let mut settings = self.state.read_value().initial_settings.clone();
        if let Some(session) = self.get_session() {
            settings = session.prepare_reset(settings);
        }
        self.load_settings(settings);
    }

    pub(crate) fn load_preset(self, preset: &Preset) {
        let mut settings = Settings::from_preset(self.lab, preset);
        if let Some(session) = self.get_session() {
            settings = session.merge_preset(settings);
        }
        self.load_settings(settings);
    }

    /// The preset that describes the displayed run: its values are unchanged and no file is open.
    /// Tracked.
    pub fn get_active_preset(self) -> Option<&'static Preset> {
        self.active_preset.get()
    }

    /// The line that names the open file, or an empty string. Tracked.
    pub fn get_file_status(self) -> String {
        self.file_status.get()
    }

    pub fn set_file_status(self, status: String) {
        self.file_status.try_set(status);
    }

    pub fn close_file(self) {
        self.mark_interacted();
        self.file_status.set(String::new());
        if let Some(session) = self.get_session() {
            session.close_file(&self.settings.get_untracked());
        }
    }

    /// Replaces the session. [`provide_player`](crate::provide_player) attaches the player, so a
    /// lab that wraps it attaches its own session afterwards. A static render has no session.
    pub fn attach_session(self, session: impl Session + 'static) {
        if self.is_interactive {
            self.state.write_value().session = Some(Arc::new(session));
        }
    }

    /// Writes `message` to the live region for screen readers, if the user has interacted.
    pub fn announce_message(self, message: String) {
        if self.state.read_value().has_interacted {
            self.announcement.set(message);
        }
    }

    /// Displays `message` above the lab. An empty string hides the notice.
    pub fn show_notice(self, message: String) {
        self.notice.set(message);
    }

    /// The URL of the lab's own page, or an empty string.
    pub(crate) fn get_page_url(self) -> String {
        self.state.read_value().page_url.clone()
    }

    /// Records that the user changed the run.
    pub(crate) fn mark_interacted(self) {
        self.state.write_value().has_interacted = true;
        self.run_changed.notify();
        self.run_edited.notify();
    }

    pub(crate) fn set_initial_settings(self, settings: Settings) {
        self.state.write_value().initial_settings = settings;
        self.run_changed.notify();
    }

    pub(crate) fn apply_settings(self, settings: Settings, should_restart: bool) {
        if let Some(session) = self.get_session() {
            session.apply_settings(&settings, should_restart);
        }
        self.settings.set(settings);
        self.run_edited.notify();
    }

    pub(crate) fn get_run_settings(self) -> Settings {
        self.get_session().map_or_else(
            || self.settings.get_untracked(),
            |session| session.get_run_settings(),
        )
    }

    pub(crate) fn create_report(self) -> String {
        self.get_session()
            .map(|session| session.create_report())
            .unwrap_or_default()
    }

    pub(crate) fn cancel_work(self) {
        if let Some(session) = self.get_session() {
            session.cancel_work();
        }
    }

    pub(crate) fn has_file(self) -> bool {
        self.get_session().is_some_and(|session| session.has_file())
    }

    fn get_session(self) -> Option<Arc<dyn Session>> {
        self.state.read_value().session.clone()
    }
}
