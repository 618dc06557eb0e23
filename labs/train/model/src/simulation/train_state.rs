//! A train's motion, as an explicit state machine.

kit_model::choices! {
    pub enum TrainState {
        Stopped = "stopped": "Stopped",
        Accelerating = "accelerating": "Accelerating",
        Moving = "moving": "Moving",
        Error = "error": "Error",
        Braking = "braking": "Braking",
        Switching = "switching": "Switching",
    }
}

impl TrainState {
    /// The targets of this state's transitions. Any state can also go to [`TrainState::Error`].
    pub fn get_successors(self) -> &'static [Self] {
        match self {
            Self::Stopped => &[Self::Accelerating],
            Self::Accelerating => &[Self::Moving, Self::Braking],
            Self::Moving => &[Self::Accelerating, Self::Braking, Self::Switching],
            Self::Braking => &[Self::Stopped, Self::Accelerating, Self::Moving],
            Self::Switching => &[Self::Moving],
            Self::Error => &[Self::Stopped, Self::Braking],
        }
    }

    /// The state after one transition on the path to `target`.
    pub fn get_next_state(self, target: Self) -> Self {
        let successors = self.get_successors();
        if target == self || target == Self::Error || successors.contains(&target) {
            return target;
        }
        *successors
            .iter()
            .find(|next| next.get_successors().contains(&target))
            .unwrap_or(&successors[0])
    }
}
