//! The lab-specific fields of each mode's report. The guide explains each field.

use enum_map::{Enum, EnumMap};
use kit_model::FlagSet;
use serde::{Serialize, Serializer};

use crate::contract::Contract;
use crate::day::{DaySimulation, DayTotals};
use crate::defence::Defence;
use crate::diagram::format_transcript;
use crate::format::format_violation;
use crate::invariant::Invariant;
use crate::ledger::{Account, Discrepancy};
use crate::moves::Fault;
use crate::plan::format_plan;
use crate::run::Run;
use crate::rupiah::Rupiah;
use crate::search::Search;
use crate::simulation::LossKind;

/// Entries that are serialized as a map, in order.
struct OrderedMap<V>(Vec<(&'static str, V)>);

impl<V: Copy> OrderedMap<V> {
    fn from_enum_map<K: Enum>(map: &EnumMap<K, V>, get_key: impl Fn(K) -> &'static str) -> Self {
        Self(
            map.iter()
                .map(|(key, value)| (get_key(key), *value))
                .collect(),
        )
    }
}

impl<V: Serialize> Serialize for OrderedMap<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

#[derive(Serialize)]
struct ViolationResults {
    invariant: &'static str,
    #[serde(rename = "what")]
    description: String,
    fix: Option<String>,
    plan: String,
    steps: Vec<String>,
}

impl ViolationResults {
    fn new(run: &Run, invariant: Invariant, fix: Option<FlagSet>) -> Self {
        let step_index = run
            .steps
            .iter()
            .position(|step| step.state.violations.contains(invariant))
            .unwrap_or(0);
        Self {
            invariant: invariant.get_value(),
            description: format_violation(&run.config, &run.steps[step_index].state, invariant),
            fix: fix.map(|fix| fix.to_param_value(Defence::CHOICES)),
            plan: format_plan(&run.plan),
            steps: format_transcript(run, step_index),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct RunResults<'a> {
    terms: &'a Contract,
    steps: Vec<String>,
    screen: &'static str,
    #[serde(rename = "taken")]
    statement_total: Rupiah,
    #[serde(rename = "booked")]
    ledger_total: Rupiah,
    ledger: OrderedMap<Rupiah>,
    #[serde(rename = "overflowed")]
    has_overflowed: bool,
    losses: OrderedMap<Rupiah>,
    violations: Vec<ViolationResults>,
}

impl<'a> RunResults<'a> {
    /// The results of `run` up to and including `step_index`.
    pub fn new(run: &'a Run, step_index: usize, fix: Option<FlagSet>) -> Self {
        let state = &run.steps[step_index].state;
        let pricing = run.config.pricing;
        let loss_entry = state
            .get_loss(pricing)
            .map(|loss| (loss.kind.get_value(), loss.amount));
        Self {
            terms: &run.config.contract,
            steps: format_transcript(run, step_index),
            screen: state.get_screen().get_value(),
            statement_total: state.compute_statement_total(pricing),
            ledger_total: state.compute_ledger_total(pricing),
            ledger: OrderedMap::from_enum_map(&state.compute_balances(pricing), Account::get_label),
            has_overflowed: state.has_overflowed,
            losses: OrderedMap(Vec::from_iter(loss_entry)),
            violations: state
                .violations
                .iter()
                .map(|invariant| ViolationResults::new(run, invariant, fix))
                .collect(),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct SearchResults<'a> {
    terms: &'a Contract,
    #[serde(rename = "states")]
    state_count: u64,
    #[serde(rename = "transitions")]
    transition_count: u64,
    #[serde(rename = "complete")]
    is_exhaustive: bool,
    #[serde(rename = "faults_fired")]
    fault_counts: OrderedMap<u64>,
    violations: Vec<ViolationResults>,
}

impl<'a> SearchResults<'a> {
    pub fn new(search: &'a Search) -> Self {
        let violations = search.counterexamples.iter().map(|counterexample| {
            let run = &counterexample.run;
            ViolationResults::new(run, counterexample.invariant, run.find_fix())
        });
        Self {
            terms: &search.config.contract,
            state_count: search.get_state_count(),
            transition_count: search.transition_count,
            is_exhaustive: search.is_exhaustive(),
            fault_counts: OrderedMap::from_enum_map(&search.fault_counts, Fault::get_value),
            violations: violations.collect(),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct DayResults {
    #[serde(rename = "payments")]
    order_count: u64,
    #[serde(rename = "chosen")]
    selected: TotalsResults,
    defended: TotalsResults,
}

impl DayResults {
    pub fn new(day: &DaySimulation) -> Self {
        Self {
            order_count: day.completed_order_count,
            selected: TotalsResults::new(&day.totals.selected),
            defended: TotalsResults::new(&day.totals.defended),
        }
    }
}

#[derive(Serialize)]
struct TotalsResults {
    #[serde(rename = "broken_by_rule")]
    violations_by_invariant: OrderedMap<u64>,
    #[serde(rename = "harmed_orders")]
    violating_order_count: u64,
    #[serde(rename = "double_charges")]
    double_charge_count: u64,
    #[serde(rename = "false_ticks")]
    false_confirmation_count: u64,
    /// I1 first.
    #[serde(rename = "broken")]
    violation_counts: Vec<u64>,
    #[serde(rename = "adrift_by_hour")]
    drift_by_hour: [Rupiah; 24],
    #[serde(rename = "adrift_next_morning")]
    morning_drift: Rupiah,
    #[serde(rename = "breaks")]
    discrepancy_counts: OrderedMap<u64>,
    #[serde(rename = "overflowed")]
    overflowed_order_count: u64,
    #[serde(rename = "capped")]
    capped_order_count: u64,
    #[serde(rename = "incomplete_orders")]
    incomplete_order_count: u64,
    #[serde(rename = "losses")]
    loss_counts: OrderedMap<u64>,
}

impl TotalsResults {
    fn new(totals: &DayTotals) -> Self {
        Self {
            violations_by_invariant: OrderedMap::from_enum_map(
                &totals.violation_counts,
                Invariant::get_value,
            ),
            violating_order_count: totals.violating_order_count,
            double_charge_count: totals.get_double_charge_count(),
            false_confirmation_count: totals.false_confirmation_count,
            violation_counts: totals.violation_counts.as_slice().to_vec(),
            drift_by_hour: totals.drift_by_hour,
            morning_drift: totals.morning_drift,
            discrepancy_counts: OrderedMap::from_enum_map(
                &totals.discrepancy_counts,
                Discrepancy::get_value,
            ),
            overflowed_order_count: totals.overflowed_order_count,
            capped_order_count: totals.capped_order_count,
            incomplete_order_count: totals.incomplete_order_count,
            loss_counts: OrderedMap::from_enum_map(&totals.loss_counts, LossKind::get_value),
        }
    }
}
