//! The report that Download saves and `fieldlab run rails` prints.

use kit_model::{Settings, serialize_report};
use serde::Serialize;
use thiserror::Error;

use crate::amount::Rupiah;
use crate::chooser::{Eligibility, Property, evaluate_rails};
use crate::crossover::find_cheapest_bands;
use crate::data::{COMPILED_DATE, RAILS};
use crate::table::Table;

/// Why [`create_report`] failed.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum ReportError {
    #[error("the rails lab reads no file. Parameters are written name=value")]
    UnexpectedFile,
}

/// The lab's part of a report. The guide explains each field.
#[derive(Serialize)]
struct Results {
    amount: Rupiah,
    #[serde(rename = "at")]
    sent_at: String,
    cheapest: Option<&'static str>,
    fastest: Option<&'static str>,
    rails: Vec<RailResults>,
    crossovers: Vec<Crossover>,
    table: Vec<&'static str>,
    #[serde(rename = "facts_compiled")]
    compiled_date: &'static str,
}

#[derive(Serialize)]
struct RailResults {
    id: &'static str,
    name: &'static str,
    eligible: bool,
    reason: Option<String>,
    fee: Option<Rupiah>,
    fee_low: Option<Rupiah>,
    arrives: Option<String>,
    credited_by: Option<String>,
    uncertain: bool,
    unverified: Vec<Property>,
}

#[derive(Serialize)]
struct Crossover {
    from: Rupiah,
    cheapest: Option<&'static str>,
}

/// Returns the report as JSON. `file_text` must be `None`.
pub fn create_report(settings: Settings, file_text: Option<&str>) -> Result<String, ReportError> {
    if file_text.is_some() {
        return Err(ReportError::UnexpectedFile);
    }
    let Table { payment, rows, .. } = Table::new(&settings);
    let evaluation = evaluate_rails(payment, RAILS);
    let results = Results {
        amount: payment.amount,
        sent_at: payment.sent_at.to_rfc_3339(),
        cheapest: evaluation.cheapest.map(|cheapest| cheapest.rail.id),
        fastest: evaluation.fastest.map(|fastest| fastest.rail.id),
        rails: evaluation
            .eligibilities
            .into_iter()
            .map(|eligibility| RailResults::new(eligibility, payment.amount))
            .collect(),
        crossovers: find_cheapest_bands(payment, RAILS)
            .iter()
            .map(|band| Crossover {
                from: band.min_amount,
                cheapest: band.rail.map(|rail| rail.id),
            })
            .collect(),
        table: rows.iter().map(|rail| rail.id).collect(),
        compiled_date: COMPILED_DATE,
    };
    Ok(serialize_report(&settings, &results))
}

impl RailResults {
    fn new(eligibility: Eligibility, amount: Rupiah) -> Self {
        let Eligibility {
            rail,
            rejection,
            charge,
            arrival,
            unverified,
        } = eligibility;
        let arrival = arrival.as_ref();
        Self {
            id: rail.id,
            name: rail.name,
            eligible: rejection.is_none(),
            reason: rejection.map(|rejection| rejection.to_string()),
            fee: charge.map(|charge| charge.high.compute_fee(amount)),
            fee_low: charge.map(|charge| charge.low.compute_fee(amount)),
            arrives: arrival.map(|arrival| arrival.settles_at.to_rfc_3339()),
            credited_by: arrival.map(|arrival| arrival.credited_by.to_rfc_3339()),
            uncertain: arrival.is_some_and(|arrival| arrival.is_uncertain),
            unverified,
        }
    }
}
