//! The output of every format's reader: events in file order, not yet linked to their parents.

use std::ops::{Index, IndexMut};

use kit_model::Nanos;
use rustc_hash::FxHashMap;

use crate::counter::{Counter, Counters};
use crate::event::{Event, Kind, Text};
use crate::json::Json;
use crate::log::Source;
use crate::text::{format_content, format_title};
use crate::timestamp::parse_iso_timestamp;

/// The key index is split into this many maps, so that no rehash takes long.
const SHARD_COUNT: u64 = 61;

/// A 64-bit FNV-1a hash of a namespace and an ID.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const FNV_PRIME: u64 = 0x100_0000_01b3;
    /// A byte that does not occur in UTF-8.
    const SEPARATOR: u8 = 0xff;

    pub fn new(namespace: &str, id: &str) -> Self {
        Self(Self::FNV_OFFSET_BASIS)
            .with_suffix(namespace)
            .with_suffix(id)
    }

    pub fn from_number(namespace: &str, number: impl Into<u64>) -> Self {
        Self(Self::new(namespace, "").0 ^ number.into()).with_suffix("")
    }

    pub fn with_suffix(self, suffix: &str) -> Self {
        let hash_byte =
            |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(Self::FNV_PRIME);
        let hash = suffix
            .bytes()
            .fold(hash_byte(self.0, Self::SEPARATOR), hash_byte);
        Self(hash_byte(hash, Self::SEPARATOR))
    }

    fn get_shard_index(self) -> usize {
        (self.0 % SHARD_COUNT) as usize
    }
}

/// A reference to the parent of an [`UnlinkedEvent`].
#[derive(Clone, Copy, Default)]
pub enum Parent {
    #[default]
    None,
    /// An index in [`UnlinkedLog::events`].
    Index(u32),
    /// Resolved after the last record.
    Key(Key),
}

pub struct UnlinkedEvent {
    /// Its `start` is relative to 1970.
    pub event: Event,
    pub parent: Parent,
    /// Identifies the actor if `event.actor` is empty. Some formats list actors after their spans.
    pub actor_key: Option<Key>,
    /// Replaces `event.name`, unless the event wraps another model call.
    pub model_name: Text,
    pub line: u32,
}

impl UnlinkedEvent {
    /// Has no effect if `end` is unknown or precedes the start.
    pub fn set_end(&mut self, end: Option<Nanos>) {
        if let Some((start, end)) = self.event.start.zip(end)
            && start <= end
        {
            self.event.duration = Some(end - start);
        }
    }
}

#[derive(Default)]
pub struct UnlinkedLog {
    #[expect(clippy::vec_box, reason = "a reallocation then copies only pointers")]
    pub events: Vec<Box<UnlinkedEvent>>,
    pub source: Source,
    pub counters: Counters,
    pub token_parser: TokenParser,
    /// The line of the record that is being read.
    pub current_line: u32,
    /// The meaning of a value depends on its key's namespace. Most are indexes in `events`.
    index_shards: Vec<FxHashMap<Key, u32>>,
    actor_names: Vec<Text>,
}

impl UnlinkedLog {
    pub fn add_event(
        &mut self,
        kind: Kind,
        name: Text,
        start: Option<Nanos>,
        parent: Parent,
    ) -> &mut UnlinkedEvent {
        let index = self.get_next_index();
        self.events.push(Box::new(UnlinkedEvent {
            event: Event {
                start,
                ..Event::new(kind, name)
            },
            parent,
            actor_key: None,
            model_name: Text::default(),
            line: self.current_line,
        }));
        &mut self[index]
    }

    pub fn add_message(
        &mut self,
        actor: Text,
        content: Json,
        start: Option<Nanos>,
        parent: Parent,
    ) -> &mut UnlinkedEvent {
        let output = format_content(content);
        let message = self.add_event(
            Kind::Message,
            format_title(&output, "Empty message"),
            start,
            parent,
        );
        message.event.actor = actor;
        message.event.output = output;
        message
    }

    /// An invalid `value` is counted, and treated as unknown.
    pub fn parse_timestamp(&mut self, value: Json) -> Option<Nanos> {
        if value.as_str().is_empty() {
            return None;
        }
        let timestamp = parse_iso_timestamp(value.as_str());
        if timestamp.is_none() {
            self.counters.add_count(Counter::InvalidTimestamps, 1);
        }
        timestamp
    }

    /// The index that the next added event will have.
    pub fn get_next_index(&self) -> u32 {
        self.events.len() as u32
    }

    pub fn find_index(&self, key: Key) -> Option<u32> {
        self.index_shards
            .get(key.get_shard_index())?
            .get(&key)
            .copied()
    }

    pub fn set_index(&mut self, key: Key, index: u32) {
        self.index_shards
            .resize_with(SHARD_COUNT as usize, FxHashMap::default);
        self.index_shards[key.get_shard_index()].insert(key, index);
    }

    /// Associates `key` with the next added event.
    pub fn register_next_event(&mut self, key: Key) {
        self.set_index(key, self.get_next_index());
    }

    pub fn set_actor_name(&mut self, key: Key, name: Text) {
        self.set_index(key, self.actor_names.len() as u32);
        self.actor_names.push(name);
    }

    pub fn find_actor_name(&self, key: Key) -> Option<&Text> {
        self.actor_names.get(self.find_index(key)? as usize)
    }
}

impl Index<u32> for UnlinkedLog {
    type Output = UnlinkedEvent;

    fn index(&self, index: u32) -> &UnlinkedEvent {
        &self.events[index as usize]
    }
}

impl IndexMut<u32> for UnlinkedLog {
    fn index_mut(&mut self, index: u32) -> &mut UnlinkedEvent {
        &mut self.events[index as usize]
    }
}

/// Parses token counts, and counts the values that are present but invalid.
#[derive(Default)]
pub struct TokenParser {
    pub invalid_count: u64,
}

impl TokenParser {
    pub fn parse_count(&mut self, value: Json) -> Option<u64> {
        let token_count = value.to_u64();
        self.invalid_count += u64::from(token_count.is_none() && value.is_present());
        token_count
    }
}
