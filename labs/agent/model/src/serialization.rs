//! Helpers shared by the reports of a run and of a fleet.

use agent_traces::NanoUsd;
use kit_model::Decimal;
use serde::{Serialize, Serializer};

/// Serializes as a map whose keys are in the order of the pairs.
pub(crate) struct OrderedMap<'a, T>(pub Vec<(&'a str, T)>);

impl<T: Serialize> Serialize for OrderedMap<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// A `denominator` of 0 is treated as 1.
pub(crate) fn compute_ratio(numerator: u64, denominator: u64) -> f64 {
    numerator as f64 / denominator.max(1) as f64
}

/// The amount in dollars.
pub(crate) fn convert_to_dollars(cost: NanoUsd) -> f64 {
    compute_ratio(cost.0, Decimal::SCALE)
}
