//! The model's transitions as a stateright model. The benchmark also uses this file.

use payments_model::{Config, EventLog, Invariant, Move, PaymentState};
use stateright::{Model, Property};

pub struct ReferenceModel(pub Config);

/// stateright takes a function pointer, which cannot capture, so `INDEX` is a const parameter.
fn create_property<const INDEX: usize>() -> Property<ReferenceModel> {
    Property::always(
        Invariant::ALL[INDEX].get_value(),
        |_, state: &PaymentState| !state.violations.contains(Invariant::ALL[INDEX]),
    )
}

impl Model for ReferenceModel {
    type State = PaymentState;
    type Action = Move;

    fn init_states(&self) -> Vec<PaymentState> {
        vec![PaymentState::new_initial()]
    }

    fn actions(&self, state: &PaymentState, moves: &mut Vec<Move>) {
        if state.violations.is_empty() && !state.has_overflowed {
            state.collect_enabled_moves(&self.0, moves);
        }
    }

    fn next_state(&self, state: &PaymentState, next_move: Move) -> Option<PaymentState> {
        let mut successor = *state;
        successor.apply_move(&self.0, next_move, &mut EventLog::default());
        Some(successor)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            create_property::<0>(),
            create_property::<1>(),
            create_property::<2>(),
            create_property::<3>(),
            create_property::<4>(),
            create_property::<5>(),
            create_property::<6>(),
            create_property::<7>(),
        ]
    }
}
