use std::collections::VecDeque;

use crate::simulation::PaymentState;

const MAX_BLOCK_LENGTH: usize = 4_096;

/// A state to expand, with the index of its search node.
pub(super) struct FrontierEntry {
    pub node_index: u32,
    pub state: PaymentState,
}

/// A FIFO queue of states. It is stored in blocks, so that growing it never copies all of it.
#[derive(Default)]
pub(super) struct Frontier {
    /// No block is empty.
    blocks: VecDeque<VecDeque<FrontierEntry>>,
}

impl Frontier {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    #[inline]
    pub fn push(&mut self, entry: FrontierEntry) {
        match self.blocks.back_mut() {
            Some(block) if block.len() < MAX_BLOCK_LENGTH => block.push_back(entry),
            _ => self.blocks.push_back(VecDeque::from([entry])),
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<FrontierEntry> {
        let entry = self.blocks.front_mut()?.pop_front();
        self.blocks.pop_front_if(|block| block.is_empty());
        entry
    }
}
