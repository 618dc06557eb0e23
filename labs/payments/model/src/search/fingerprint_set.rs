const SHARD_COUNT: usize = 64;
const INITIAL_SLOT_COUNT: usize = 64;
const EMPTY_SLOT: u64 = 0;

/// A set of 64-bit hashes. It grows one shard at a time, because rehashing millions of entries at
/// once would block the page's main thread.
pub(super) struct FingerprintSet {
    shards: Vec<Shard>,
}

/// A hash table with linear probing. The number of slots is a power of two.
#[derive(Clone)]
struct Shard {
    slots: Vec<u64>,
    entry_count: usize,
}

impl Default for FingerprintSet {
    fn default() -> Self {
        let shard = Shard {
            slots: vec![EMPTY_SLOT; INITIAL_SLOT_COUNT],
            entry_count: 0,
        };
        Self {
            shards: vec![shard; SHARD_COUNT],
        }
    }
}

impl FingerprintSet {
    /// Returns whether `fingerprint` was absent. 0 marks an empty slot, so it is stored as 1.
    #[inline]
    pub fn insert(&mut self, fingerprint: u64) -> bool {
        let shard = &mut self.shards[(fingerprint >> 32) as usize % SHARD_COUNT];
        if !shard.fill_slot(fingerprint.max(1)) {
            return false;
        }
        shard.entry_count += 1;
        if shard.entry_count * 2 > shard.slots.len() {
            shard.double_capacity();
        }
        true
    }
}

impl Shard {
    /// Stores `fingerprint`, and returns whether it was absent.
    #[inline]
    fn fill_slot(&mut self, fingerprint: u64) -> bool {
        let slots = self.slots.as_mut_slice();
        let mask = slots.len() - 1;
        let mut index = fingerprint as usize & mask;
        while slots[index] != EMPTY_SLOT && slots[index] != fingerprint {
            index = (index + 1) & mask;
        }
        std::mem::replace(&mut slots[index], fingerprint) == EMPTY_SLOT
    }

    fn double_capacity(&mut self) {
        let new_slots = vec![EMPTY_SLOT; self.slots.len() * 2];
        for fingerprint in std::mem::replace(&mut self.slots, new_slots) {
            if fingerprint != EMPTY_SLOT {
                self.fill_slot(fingerprint);
            }
        }
    }
}
