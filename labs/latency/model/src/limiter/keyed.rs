use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

use kit_model::{Nanos, SECOND};

use super::bucket::TokenBucket;
use super::dispatch::{Limiter, LimiterState};
use super::rule::Rule;

const CLIENTS_PER_SHARD: u32 = 32;
/// This many shards stay allocated, so that a returning client does not cost an allocation.
const RETAINED_SHARDS: usize = 2_048;
/// One request allocates at most one shard, so eviction keeps up with allocation.
const MAX_EVICTIONS_PER_REQUEST: usize = 2;

/// A limiter for each client. A run is cloned for every frame and checkpoint, so shards are
/// copy-on-write, and a client is evicted once its state equals the initial state.
#[derive(Clone, Debug)]
pub struct KeyedLimiter {
    active_limiter: Limiter,
    active_client_id: u32,
    /// The other clients, indexed by `client_id / CLIENTS_PER_SHARD`.
    shards: Vec<Option<Arc<Vec<InactiveClient>>>>,
    /// One for each allocated shard, in ascending order of due time.
    evictions: VecDeque<Eviction>,
    /// How long a request can affect a limiter's state.
    time_to_live: Nanos,
}

#[derive(Clone, Debug)]
struct InactiveClient {
    client_id: u32,
    expiry_time: Nanos,
    state: LimiterState,
}

#[derive(Clone, Copy, Debug)]
struct Eviction {
    due_time: Nanos,
    shard_index: usize,
}

impl KeyedLimiter {
    pub fn new(rule: Rule) -> Self {
        let reset_time = if rule.algorithm.is_bucket() {
            TokenBucket::get_fill_time(&rule)
        } else {
            Some(rule.window * 2)
        };
        // A rounded clock may delay an admission by a second, and advance the next by another.
        let margin = if rule.clock.is_rounded {
            SECOND * 2
        } else {
            Nanos::ZERO
        };
        Self {
            active_limiter: Limiter::new(rule),
            active_client_id: 0,
            shards: Vec::new(),
            evictions: VecDeque::new(),
            time_to_live: reset_time.map_or(Nanos::MAX, |reset_time| reset_time + margin),
        }
    }

    /// The limiter that made the latest decision.
    pub fn get_active_limiter(&self) -> &Limiter {
        &self.active_limiter
    }

    /// Like [`Limiter::try_admit`], on the limiter of `client_id`.
    pub fn try_admit(&mut self, client_id: u32, now: Nanos, cost: u64) -> Option<Nanos> {
        if client_id != self.active_client_id {
            self.activate_client(client_id, now);
        }
        self.active_limiter.try_admit(now, cost)
    }

    fn activate_client(&mut self, client_id: u32, now: Nanos) {
        if self.evictions.len() > RETAINED_SHARDS {
            self.evict_expired(now);
        }
        let algorithm = self.active_limiter.rule.algorithm;
        let state = self
            .remove_state(client_id)
            .unwrap_or_else(|| LimiterState::new(algorithm));
        let previous_client = InactiveClient {
            client_id: mem::replace(&mut self.active_client_id, client_id),
            expiry_time: now.saturating_add(self.time_to_live),
            state: mem::replace(&mut self.active_limiter.state, state),
        };
        self.store_client(previous_client, now);
    }

    fn store_client(&mut self, client: InactiveClient, now: Nanos) {
        let shard_index = get_shard_index(client.client_id);
        if self.shards.len() <= shard_index {
            self.shards.resize(shard_index + 1, None);
        }
        let shard = self.shards[shard_index].get_or_insert_with(|| {
            self.evictions.push_back(Eviction {
                due_time: client.expiry_time,
                shard_index,
            });
            Arc::default()
        });
        let shard = Arc::make_mut(shard);
        match shard.iter_mut().find(|other| other.expiry_time <= now) {
            Some(expired) => *expired = client,
            None => shard.push(client),
        }
    }

    fn remove_state(&mut self, client_id: u32) -> Option<LimiterState> {
        let shard = self.shards.get_mut(get_shard_index(client_id))?.as_mut()?;
        let index = shard
            .iter()
            .position(|client| client.client_id == client_id)?;
        Some(Arc::make_mut(shard).swap_remove(index).state)
    }

    fn evict_expired(&mut self, now: Nanos) {
        for _ in 0..MAX_EVICTIONS_PER_REQUEST {
            let Some(eviction) = self
                .evictions
                .pop_front_if(|eviction| eviction.due_time <= now)
            else {
                return;
            };
            let slot = &mut self.shards[eviction.shard_index];
            slot.take_if(|shard| shard.iter().all(|client| client.expiry_time <= now));
            if let Some(shard) = slot {
                Arc::make_mut(shard).retain(|client| client.expiry_time > now);
                self.evictions.push_back(Eviction {
                    due_time: now.saturating_add(self.time_to_live),
                    ..eviction
                });
            }
        }
    }
}

fn get_shard_index(client_id: u32) -> usize {
    (client_id / CLIENTS_PER_SHARD) as usize
}
