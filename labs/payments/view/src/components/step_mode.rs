//! Step mode: one order, with faults injected by the user.

use kit_model::{FlagSet, Suggestion};
use kit_view::{
    Button, ParamControl, StatusPanel, SuggestionButton, Table, TableRows, TransportBar, copy_text,
    create_row, download_text,
};
use leptos::prelude::*;
use payments_model::params::{DIALECT, PLAN};
use payments_model::status::format_step_status;
use payments_model::{
    ALL_DEFENCES, Dialect, Invariant, InvariantSet, MoveKind, Run, Rupiah, Status,
    SuggestionDetails, create_suggestion, format_test_case,
};

use super::diagram::DiagramPanel;
use super::parties::Parties;
use crate::state::{Selection, use_lab_state};

/// The moves that the user can inject without selecting a message.
const ORDER_MOVE_KINDS: [MoveKind; 6] = [
    MoveKind::Crash,
    MoveKind::Timeout,
    MoveKind::ExpireKey,
    MoveKind::ExpireOrder,
    MoveKind::Reverse,
    MoveKind::RequestRefund,
];

/// The diagram, its status and its controls.
#[component]
pub fn StepPanel() -> impl IntoView {
    let state = use_lab_state();
    let render_button = |kind: MoveKind| view! { <FaultButton kind /> };
    view! {
        <div class="mode-panel">
            <DiagramPanel />
            <StepStatus />
            <TransportBar player=state.player />
            <div class="fault-controls" hidden=move || !state.host.is_expanded()>
                {ORDER_MOVE_KINDS.into_iter().map(render_button).collect_view()}
            </div>
        </div>
    }
}

#[component]
fn StepStatus() -> impl IntoView {
    let state = use_lab_state();
    let message = Memo::new(move |_| format_step_status(&state.playback.get()));
    let is_failure = move || {
        let playback = state.playback.get();
        let payment = playback.get_step().state;
        !payment.violations.is_empty() || payment.get_loss(playback.run.config.pricing).is_some()
    };
    // `Suggestion` is not `PartialEq`, so every new value counts as a change.
    let suggestion = Memo::new_with_compare(
        move |_| {
            create_suggestion(
                &state.playback.get(),
                &state.get_settings(),
                state.applied_fix.get_value(),
            )
        },
        |_, _| true,
    );
    let apply_suggestion = move |suggestion: Suggestion<SuggestionDetails>| {
        state
            .applied_fix
            .set_value(suggestion.details.added_defences);
        state.host.set_params(&suggestion.changes);
        state.seek_to_highlight();
    };
    Effect::new(move || {
        // Selecting a message pauses playback, and `is_playing` is not tracked.
        state.selection.track();
        let playback = state.playback.get();
        let is_at_violation =
            playback.run.find_violation_index() == Some(playback.get_step_index());
        // During playback, only the first violation and the final step are announced.
        if !state.player.is_playing() || is_at_violation || playback.get_step().state.is_closed {
            state.host.announce_message(message.get());
        }
    });
    view! {
        <StatusPanel message is_failure>
            <SuggestionButton suggestion on_apply=apply_suggestion />
            <CopyTestCaseButton />
        </StatusPanel>
    }
}

#[component]
fn CopyTestCaseButton() -> impl IntoView {
    let state = use_lab_state();
    let copy_test_case = move || {
        let playback = state.playback.get();
        if let Some(markdown) = format_test_case(&playback.run, &state.get_settings()) {
            copy_text(&markdown, move || {
                // The lab may be unmounted before the clipboard write completes.
                state.selection.try_set(Selection {
                    playback: Some(playback),
                    is_test_case_copied: true,
                    ..Selection::default()
                });
            });
        }
    };
    let label = move || {
        if state.get_selection().is_test_case_copied {
            "Copied"
        } else {
            "Copy test"
        }
    };
    view! {
        <Button is_enabled=move || state.playback.get().run.has_violation() on_click=copy_test_case>
            {label}
        </Button>
    }
}

#[component]
fn FaultButton(
    /// A click injects the first enabled move of this kind.
    kind: MoveKind,
) -> impl IntoView {
    let state = use_lab_state();
    let enabled_move = Memo::new(move |_| {
        let playback = state.playback.get();
        playback
            .get_step()
            .enabled_moves
            .iter()
            .copied()
            .find(|candidate| candidate.kind == kind)
    });
    let inject_move = move || {
        if let Some(next_move) = enabled_move.get() {
            state.inject_move(next_move);
        }
    };
    view! {
        <Button is_enabled=move || enabled_move.get().is_some() on_click=inject_move>
            {kind.get_label()}
        </Button>
    }
}

/// The line items, the comparison of defences, the export button and the table of dialects.
#[component]
pub fn StepDetails() -> impl IntoView {
    let state = use_lab_state();
    let run = move || state.playback.get().run;
    let save_test_case = move || {
        if let Some(markdown) = format_test_case(&run(), &state.get_settings()) {
            download_text("payment-test-case.md", &markdown);
        }
    };
    view! {
        <div class="results mode-panel">
            <Parties is_itemised=true />
            <span class="heading">"The same faults, by next morning"</span>
            <Table label="Comparison of defences" rows=move || create_comparison_rows(&run()) />
            <div class="actions">
                <Button is_enabled=move || run().has_violation() on_click=save_test_case>
                    "Save test case"
                </Button>
                <Button
                    is_enabled=move || !run().plan.is_empty()
                    on_click=move || state.host.set_param(&PLAN, "")
                >
                    "Clear the faults"
                </Button>
            </div>
            <div class="dialects" hidden=move || run().config.dialect == Dialect::Plain>
                <ParamControl param=&DIALECT />
                <Table label="Dialects" rows=create_dialect_rows() />
            </div>
        </div>
    }
}

/// The outcome of `run`'s plan, with one column each for no defences, its own, and all of them.
fn create_comparison_rows(run: &Run) -> TableRows {
    let pricing = run.config.pricing;
    let mut rows: TableRows = ["Defences", "Phone", "Taken", "Booked", "Broken", "Unpaid"]
        .into_iter()
        .map(|header| create_row([header]))
        .collect();
    for (name, defences) in [
        ("None", FlagSet::EMPTY),
        ("Yours", run.config.defences),
        ("All", ALL_DEFENCES),
    ] {
        let payment = *run.with_defences(defences).get_final_state();
        let loss_amount = payment
            .get_loss(pricing)
            .map_or(Rupiah::ZERO, |loss| loss.amount);
        let column = [
            name.to_owned(),
            payment.get_screen().get_label().to_owned(),
            payment.compute_statement_total(pricing).to_string(),
            payment.compute_ledger_total(pricing).to_string(),
            format_violation_codes(payment.violations),
            loss_amount.to_string(),
        ];
        for (row, cell) in rows.iter_mut().zip(column) {
            row.push(cell);
        }
    }
    rows
}

/// `I1 I6`, or `nothing`.
fn format_violation_codes(violations: InvariantSet) -> String {
    if violations.is_empty() {
        return "nothing".to_owned();
    }
    violations
        .iter()
        .map(Invariant::get_value)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Each dialect's name for each of our statuses.
fn create_dialect_rows() -> TableRows {
    let mut rows = vec![create_row([
        "Our state",
        "Wallet A",
        "Wallet B",
        "Wallet C",
    ])];
    for status in [Status::Pending, Status::Paid, Status::Failed] {
        rows.push(create_row(
            Dialect::ALL
                .iter()
                .map(|dialect| dialect.get_status_name(status)),
        ));
    }
    rows
}
