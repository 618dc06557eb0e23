//! The state that the lab's components share.

use kit_model::{Param, ParamError, Settings};
use kit_view::{Host, Session};
use leptos::prelude::*;
use rails_model::params::{AMOUNT, SENT_AT};
use rails_model::{
    Merchant, Payment, Purpose, RAILS, Recommendation, Table, create_report, evaluate_rails,
    read_payment,
};

pub const NO_RECOMMENDATION_MESSAGE: &str = "No rail is known to carry this.";

/// The [`RailsState`] of the enclosing lab.
pub fn use_rails_state() -> RailsState {
    expect_context()
}

/// The text in the field that was edited last. It may not be a valid value.
#[derive(Clone, PartialEq)]
pub struct Draft {
    param: &'static Param,
    pub text: String,
    pub error: Option<ParamError>,
}

/// Values derived from the settings, and the draft of a field.
#[derive(Clone, Copy)]
pub struct RailsState {
    pub payment: Memo<Payment>,
    /// Unlike `payment`, this does not notify when the amount or the time changes.
    pub purpose: Memo<Purpose>,
    /// Unlike `payment`, this does not notify when the amount or the time changes.
    pub merchant: Memo<Merchant>,
    pub table: Memo<Table>,
    host: Host,
    draft: RwSignal<Option<Draft>>,
}

impl RailsState {
    pub fn new(host: Host) -> Self {
        let settings = host.get_settings();
        let payment = Memo::new(move |_| read_payment(&settings.read()));
        Self {
            payment,
            purpose: Memo::new(move |_| payment.get().purpose),
            merchant: Memo::new(move |_| payment.get().merchant),
            table: Memo::new(move |_| Table::new(&settings.read())),
            host,
            draft: RwSignal::new(None),
        }
    }

    /// The draft, if it is for `param`. Tracked.
    pub fn get_draft(self, param: &Param) -> Option<Draft> {
        self.draft.get().filter(|draft| draft.param == param)
    }

    /// Whether the draft is an invalid amount or time. If so, `payment` holds the last valid entry,
    /// such as the `300` of `300M`. Tracked.
    pub fn has_invalid_payment(self) -> bool {
        [&AMOUNT, &SENT_AT]
            .into_iter()
            .filter_map(|param| self.get_draft(param))
            .any(|draft| draft.error.is_some())
    }

    /// Makes `text` the draft, and the value of `param` if it is valid.
    pub fn edit_param(self, param: &'static Param, text: String) {
        let error = self.host.try_set_param(param, &text).err();
        self.draft.set(Some(Draft { param, text, error }));
    }
}

impl Session for RailsState {
    fn apply_settings(&self, settings: &Settings, _should_restart: bool) {
        self.draft.set(None);
        let payment = read_payment(settings);
        let announcement = if payment == read_payment(&self.get_run_settings()) {
            Table::new(settings).format_summary()
        } else {
            let evaluation = evaluate_rails(payment, RAILS);
            let cheapest = format_announcement(evaluation.cheapest);
            let fastest = format_announcement(evaluation.fastest);
            format!("Cheapest: {cheapest} Fastest: {fastest}")
        };
        self.host.announce_message(announcement);
    }

    fn get_run_settings(&self) -> Settings {
        self.host.get_settings().get_untracked()
    }

    fn create_report(&self) -> String {
        create_report(self.get_run_settings(), None).expect("only a file can cause an error")
    }
}

/// A recommendation as text for screen readers.
fn format_announcement(recommendation: Option<Recommendation>) -> String {
    match recommendation {
        Some(Recommendation {
            rail,
            value_label,
            caveat,
            ..
        }) => format!("{}, {value_label}. {caveat}", rail.name),
        None => NO_RECOMMENDATION_MESSAGE.to_owned(),
    }
}
