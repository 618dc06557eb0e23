use crate::address::normalize_client;

/// The ID for requests that name no client. It also marks an empty slot.
const ANONYMOUS_ID: u32 = 0;

/// Interns the names of a recording's clients. IDs count from 1, in order of appearance.
///
/// This stores each hash, so that growing the table with a million clients does not block the
/// page, as rehashing a `HashMap` would.
#[derive(Debug, PartialEq)]
pub struct ClientTable {
    /// All names, concatenated.
    names: String,
    /// Indexed by ID.
    clients: Vec<InternedClient>,
    /// An open-addressed table of IDs, at most half full.
    slots: Vec<u32>,
}

#[derive(Debug, Default, PartialEq)]
struct InternedClient {
    /// The end of its name in `ClientTable::names`.
    name_end: u32,
    hash: u32,
}

impl Default for ClientTable {
    fn default() -> Self {
        Self {
            names: String::new(),
            clients: vec![InternedClient::default()],
            slots: vec![ANONYMOUS_ID; 16],
        }
    }
}

impl ClientTable {
    /// The number of clients, excluding the anonymous one.
    pub fn get_named_count(&self) -> usize {
        self.clients.len() - 1
    }

    pub fn get_name(&self, id: u32) -> &str {
        if id == ANONYMOUS_ID {
            return "(no client)";
        }
        let start = self.clients[id as usize - 1].name_end as usize;
        let end = self.clients[id as usize].name_end as usize;
        &self.names[start..end]
    }

    /// Returns the ID for `name`, which is added if it is new.
    pub(crate) fn intern_name(&mut self, name: &str) -> u32 {
        if name.is_empty() {
            return ANONYMOUS_ID;
        }
        let name = normalize_client(name);
        let hash = hash_name(name);
        let slot = self.find_slot(hash, |id| {
            self.clients[id as usize].hash == hash && self.get_name(id) == name
        });
        if self.slots[slot] != ANONYMOUS_ID {
            return self.slots[slot];
        }
        let id = self.clients.len() as u32;
        self.names += name;
        self.slots[slot] = id;
        self.clients.push(InternedClient {
            name_end: self.names.len() as u32,
            hash,
        });
        if self.clients.len() * 2 > self.slots.len() {
            self.grow_slots();
        }
        id
    }

    fn grow_slots(&mut self) {
        self.slots = vec![ANONYMOUS_ID; self.slots.len() * 2];
        for (id, client) in self.clients.iter().enumerate().skip(1) {
            let slot = self.find_slot(client.hash, |_| false);
            self.slots[slot] = id as u32;
        }
    }

    /// The first slot in `hash`'s probe sequence that is empty or whose ID satisfies `is_match`.
    fn find_slot(&self, hash: u32, is_match: impl Fn(u32) -> bool) -> usize {
        let mut slot = (hash >> (32 - self.slots.len().ilog2())) as usize;
        while self.slots[slot] != ANONYMOUS_ID && !is_match(self.slots[slot]) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }
}

fn hash_name(name: &str) -> u32 {
    name.bytes().fold(0_u32, |hash, byte| {
        (hash.rotate_left(7) ^ u32::from(byte)).wrapping_mul(0x9e37_79b1)
    })
}
