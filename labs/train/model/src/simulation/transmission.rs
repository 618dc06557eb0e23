use kit_model::Nanos;

use crate::dcc::{HalfBitDuration, Packet};
use crate::roster::TRAIN_COUNT;

/// One packet's signal on the track, and its reception by each train.
#[derive(Clone, Debug, Default)]
pub struct Transmission {
    pub start_time: Nanos,
    pub end_time: Nanos,
    pub packet: Packet,
    pub half_bits: Vec<HalfBitDuration>,
    /// The signal after dropouts, for each train that was on dirty track.
    pub(super) degraded_half_bits: [Option<Vec<HalfBitDuration>>; TRAIN_COUNT],
    pub is_accepted: [bool; TRAIN_COUNT],
}

impl Transmission {
    pub fn get_received_half_bits(&self, train_index: usize) -> &[HalfBitDuration] {
        self.degraded_half_bits[train_index]
            .as_ref()
            .unwrap_or(&self.half_bits)
    }
}
