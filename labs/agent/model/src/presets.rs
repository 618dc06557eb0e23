//! The presets that are not associated with a single safeguard.

use kit_model::Preset;

use crate::choices::System;

pub(crate) const COMMIT_PER_TASK: Preset = Preset {
    name: "commit-wall",
    label: "A commit for every task",
    description: "Pushing each task leaves main full of half-built milestones.",
    values: &[("system", "queue"), ("git", "direct")],
};

pub(crate) const UNGUARDED_QUEUE: Preset = Preset {
    name: "bare-night",
    label: "A night unguarded",
    description: "With no safeguards, the queue ships bugs until a forgotten row strands it.",
    values: &[("system", "queue"), ("safeguards", "none")],
};

pub(crate) const UNGUARDED_FLEET: Preset = Preset {
    name: "bare-day",
    label: "A day unguarded",
    description: "Small failure rates compound: most runs of 30 calls meet at least one.",
    values: &[("mode", "fleet"), ("safeguards", "none")],
};

/// The presets of `system` that are displayed apart from its safeguards.
pub fn get_featured_presets(system: System) -> &'static [Preset] {
    match system {
        System::Queue => &[COMMIT_PER_TASK, UNGUARDED_QUEUE],
        System::Durable => &[UNGUARDED_FLEET],
        System::Pipeline | System::Trace => &[],
    }
}
