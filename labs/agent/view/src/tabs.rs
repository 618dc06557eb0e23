//! The settings and the open file that each tab retains while another tab is displayed.

use std::collections::HashMap;

use agent_model::params::{MODE, SYSTEM};
use agent_model::{Config, LAB, Mode, Replay, System};
use enum_map::EnumMap;
use kit_model::Settings;

/// Identifies one of the lab's tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tab {
    pub system: System,
    pub mode: Mode,
}

impl Tab {
    /// Only the durable system has a fleet.
    pub const FLEET: Self = Self {
        system: System::Durable,
        mode: Mode::Fleet,
    };

    /// The tab that displays one run of `system`.
    pub const fn from_system(system: System) -> Self {
        Self {
            system,
            mode: Mode::Run,
        }
    }

    pub fn from_settings(settings: &Settings) -> Self {
        let config = Config::new(settings);
        if config.is_fleet() {
            Self::FLEET
        } else {
            Self::from_system(config.system)
        }
    }

    pub fn is_fleet(self) -> bool {
        self == Self::FLEET
    }

    fn to_default_settings(self) -> Settings {
        let pairs = [
            (SYSTEM.name, self.system.get_value()),
            (MODE.name, self.mode.get_value()),
        ];
        Settings::parse(&LAB, &pairs).expect("both values are choices of their parameters")
    }
}

#[derive(Clone, Default)]
pub struct OpenFile {
    /// `None` if no file is open, or for test output, which has no replay.
    pub replay: Option<Replay>,
    /// The host's file status when the tab was last displayed.
    pub status: String,
}

pub struct TabStore {
    pub files: EnumMap<System, OpenFile>,
    /// The system whose file or built-in data the player holds. `None` forces a reload.
    pub loaded_system: Option<System>,
    saved_settings: HashMap<Tab, Settings>,
}

impl TabStore {
    /// `settings` are those that the player was created with.
    pub fn new(settings: &Settings) -> Self {
        let tab = Tab::from_settings(settings);
        Self {
            files: EnumMap::default(),
            loaded_system: Some(tab.system),
            saved_settings: HashMap::from([(tab, settings.clone())]),
        }
    }

    pub fn save_settings(&mut self, settings: &Settings) {
        self.saved_settings
            .insert(Tab::from_settings(settings), settings.clone());
    }

    pub fn clear_settings(&mut self) {
        self.saved_settings.clear();
    }

    /// The settings last saved for `tab`, or its defaults.
    pub fn get_settings(&self, tab: Tab) -> Settings {
        self.saved_settings
            .get(&tab)
            .cloned()
            .unwrap_or_else(|| tab.to_default_settings())
    }
}
