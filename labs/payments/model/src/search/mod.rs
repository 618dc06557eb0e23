//! Breadth-first search over every sequence of moves with at most `max_faults` faults.

mod fingerprint_set;
mod frontier;

use enum_map::EnumMap;
use kit_model::Job;

use self::fingerprint_set::FingerprintSet;
use self::frontier::{Frontier, FrontierEntry};
use crate::config::Config;
use crate::invariant::{Invariant, InvariantSet};
use crate::moves::{Fault, Move, MoveKind};
use crate::run::Run;
use crate::simulation::{EventLog, PaymentState};

/// A shortest sequence of moves that violates `invariant` with no previous violation.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub invariant: Invariant,
    pub moves: Vec<Move>,
    pub run: Run,
}

/// How a state was first reached.
#[derive(Clone, Copy)]
struct Node {
    parent_index: u32,
    last_move: Move,
}

/// A resumable search for counterexamples.
pub struct Search {
    pub config: Config,
    /// At most one for each invariant, shortest first.
    pub counterexamples: Vec<Counterexample>,
    pub transition_count: u64,
    /// The number of transitions that were each fault.
    pub fault_counts: EnumMap<Fault, u64>,
    /// Whether some state exceeded its capacity, and so was not expanded.
    pub has_overflowed: bool,
    max_states: usize,
    visited: FingerprintSet,
    /// One node for each visited state. Index 0 is the initial state, whose fields are unused.
    nodes: Vec<Node>,
    frontier: Frontier,
    /// Reused between expansions to avoid allocation.
    move_buffer: Vec<Move>,
}

impl Search {
    pub fn new(config: Config, max_states: u64) -> Self {
        let state = PaymentState::new_initial();
        let mut visited = FingerprintSet::default();
        visited.insert(state.compute_fingerprint());
        let mut frontier = Frontier::default();
        frontier.push(FrontierEntry {
            node_index: 0,
            state,
        });
        Self {
            config,
            counterexamples: Vec::new(),
            transition_count: 0,
            fault_counts: EnumMap::default(),
            has_overflowed: false,
            max_states: max_states as usize,
            visited,
            nodes: vec![Node {
                parent_index: 0,
                last_move: Move::from_kind(MoveKind::CloseDay),
            }],
            frontier,
            move_buffer: Vec::new(),
        }
    }

    pub fn get_state_count(&self) -> u64 {
        self.nodes.len() as u64
    }

    /// Whether every state was visited. Only then does the absence of counterexamples prove
    /// anything.
    pub fn is_exhaustive(&self) -> bool {
        self.frontier.is_empty() && !self.has_overflowed
    }

    /// Whether the frontier is empty or `max_states` is reached.
    pub fn is_finished(&self) -> bool {
        self.frontier.is_empty() || self.nodes.len() >= self.max_states
    }

    pub fn find_counterexample(&self, invariant: Invariant) -> Option<&Counterexample> {
        self.counterexamples
            .iter()
            .find(|counterexample| counterexample.invariant == invariant)
    }

    fn expand_state(&mut self, parent_index: u32, state: &PaymentState) {
        state.collect_enabled_moves(&self.config, &mut self.move_buffer);
        self.transition_count += self.move_buffer.len() as u64;
        for index in 0..self.move_buffer.len() {
            let next_move = self.move_buffer[index];
            if let Some(fault) = state.classify_fault(next_move) {
                self.fault_counts[fault] += 1;
            }
            let mut successor = *state;
            successor.apply_move(&self.config, next_move, &mut EventLog::default());
            if !self.visited.insert(successor.compute_fingerprint()) {
                continue;
            }
            let node_index = self.nodes.len() as u32;
            self.nodes.push(Node {
                parent_index,
                last_move: next_move,
            });
            self.has_overflowed |= successor.has_overflowed;
            if !successor.violations.is_empty() {
                self.record_counterexamples(node_index, successor.violations);
            } else if !successor.is_closed && !successor.has_overflowed {
                self.frontier.push(FrontierEntry {
                    node_index,
                    state: successor,
                });
            }
        }
    }

    /// Records the path to `node_index` for each of `violations` that has no counterexample yet.
    fn record_counterexamples(&mut self, node_index: u32, violations: InvariantSet) {
        for invariant in violations.iter() {
            if self.find_counterexample(invariant).is_some() {
                continue;
            }
            let moves = self.reconstruct_path(node_index);
            // The run is replayed in step mode, which has no fault or refund limit.
            let run = Run::from_moves(self.config.clone().remove_search_limits(), &moves);
            self.counterexamples.push(Counterexample {
                invariant,
                moves,
                run,
            });
        }
    }

    /// The moves from the initial state to `node_index`.
    fn reconstruct_path(&self, mut node_index: u32) -> Vec<Move> {
        let mut moves = Vec::new();
        while node_index > 0 {
            let node = self.nodes[node_index as usize];
            moves.push(node.last_move);
            node_index = node.parent_index;
        }
        moves.reverse();
        moves
    }
}

impl Job for Search {
    /// Pauses only after an expansion that adds a state, so that a paused search equals a finished
    /// one whose `max_states` is the current state count.
    fn run_step(&mut self, budget: u32) -> bool {
        let mut expanded_count = 0_u32;
        while !self.is_finished() {
            let Some(entry) = self.frontier.pop() else {
                break;
            };
            let previous_state_count = self.nodes.len();
            self.expand_state(entry.node_index, &entry.state);
            expanded_count = expanded_count.saturating_add(1);
            if expanded_count >= budget && self.nodes.len() > previous_state_count {
                break;
            }
        }
        self.is_finished()
    }

    fn get_progress_percent(&self) -> Option<u64> {
        None
    }
}
