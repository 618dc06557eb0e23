//! The fields that were requested for a file, and those that were selected.

use enum_map::EnumMap;
use kit_model::format::format_excerpt;

use crate::names::Role;

const MAX_LISTED_PATHS: usize = 30;
/// After a `client_field`, this selects the leftmost address of an X-Forwarded-For list.
pub const FIRST_HOP_SUFFIX: &str = ".first";

/// The fields that the user requested. An empty name selects the field automatically.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FieldNames {
    pub time: String,
    pub client: String,
    /// `none` makes every request cost one token.
    pub cost: String,
}

/// The paths of the fields that a file is read from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FieldSelection {
    pub paths: EnumMap<Role, Option<String>>,
    /// Paths that other lines use for the time or the client, as when two logs are concatenated.
    pub alternatives: Vec<(Role, String)>,
    /// Whether the client is the leftmost address of its list.
    pub is_first_hop: bool,
    /// All paths in the first records.
    pub available: Vec<String>,
}

impl FieldSelection {
    pub fn get_path(&self, role: Role) -> Option<&str> {
        self.paths[role].as_deref()
    }

    /// A message that lists the available paths.
    pub fn format_available_paths(&self) -> String {
        let names: Vec<_> = self
            .available
            .iter()
            .take(MAX_LISTED_PATHS)
            .map(|path| format_excerpt(path))
            .collect();
        let suffix = if names.len() < self.available.len() {
            " and more"
        } else {
            ""
        };
        format!("The file's fields are: {}{suffix}.", names.join(", "))
    }

    /// The selected paths, followed by the alternatives.
    pub(crate) fn iter_paths(&self) -> impl Iterator<Item = (Role, &str)> {
        let selected = self
            .paths
            .iter()
            .filter_map(|(role, path)| Some((role, path.as_deref()?)));
        selected.chain(
            self.alternatives
                .iter()
                .map(|(role, path)| (*role, path.as_str())),
        )
    }
}
