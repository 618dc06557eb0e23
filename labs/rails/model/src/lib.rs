//! The rails lab's model: sourced data on Indonesia's payment rails, a [`Table`] of that data, and
//! a chooser that evaluates each rail for a [`Payment`].
//!
//! The data is in `content/rails.toml`. The build script validates it and generates [`RAILS`].

mod amount;
mod arrival;
mod calendar;
mod chooser;
mod column;
mod comparison;
mod config;
mod crossover;
mod data;
mod enums;
mod export;
mod format;
pub mod params;
mod payment;
mod presets;
mod rail;
mod report;
mod search;
mod sort_order;
mod table;

use kit_model::Lab;

pub use amount::{AmountError, MAX_AMOUNT, Rupiah, list_m_interpretations, parse_amount};
pub use arrival::Arrival;
pub use calendar::WibTimestamp;
pub use chooser::{Eligibility, Evaluation, Property, Recommendation, Rejection, evaluate_rails};
pub use column::{Cell, Column, DetailItem, SortValue, list_detail_items};
pub use comparison::toggle_compared_rail;
pub use config::{read_compared_rails, read_payment, read_sort_order};
pub use crossover::{Band, find_cheapest_bands};
pub use data::{COMPILED_DATE, RAILS};
pub use enums::{Confidence, Family, Idempotency, Merchant, Purpose, Remedy};
pub use export::{ExportFormat, export_table};
pub use payment::Payment;
pub use rail::{
    BusinessHours, Charge, Delay, Hours, Price, Provenance, Rail, Recourse, Source, SourcedValue,
    Tier,
};
pub use report::{ReportError, create_report};
pub use sort_order::{SortKey, SortOrder};
pub use table::Table;

pub static LAB: Lab = Lab {
    name: "rails",
    title: "Rails lab",
    question: "Which rail should carry this payment?",
    tagline: "Name an amount in rupiah, and see what each of Indonesia's rails would do with it.",
    tags: &[],
    params: params::ALL,
    presets: presets::PRESETS,
};
