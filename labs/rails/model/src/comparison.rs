//! The value of the `compare` parameter.

use crate::data::RAILS;
use crate::rail::Rail;

const MAX_COMPARED_RAILS: usize = 3;

/// Parses a comma-separated list of up to three distinct rail IDs.
pub(crate) fn parse_compared_rails(text: &str) -> Option<Vec<&'static Rail>> {
    let mut rails = Vec::new();
    for id in text.split(',').map(str::trim).filter(|id| !id.is_empty()) {
        let rail = RAILS.iter().find(|rail| rail.id.eq_ignore_ascii_case(id))?;
        if rails.len() == MAX_COMPARED_RAILS || rails.contains(&rail) {
            return None;
        }
        rails.push(rail);
    }
    Some(rails)
}

/// The parameter value for `compared` with `rail` added or removed. A fourth rail evicts the first.
pub fn toggle_compared_rail(compared: &[&Rail], rail: &Rail) -> String {
    let mut ids: Vec<_> = compared
        .iter()
        .map(|other| other.id)
        .filter(|id| *id != rail.id)
        .collect();
    if ids.len() == compared.len() {
        ids.push(rail.id);
    }
    ids[ids.len().saturating_sub(MAX_COMPARED_RAILS)..].join(",")
}
