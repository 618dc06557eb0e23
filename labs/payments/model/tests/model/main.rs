//! Tests of the payments model through its public interface.

mod days;
mod helpers;
mod reference;
mod runs;
mod scenarios;
mod searches;

use payments_model::{LAB, create_report};

#[test]
fn preset_reports_match_snapshots() {
    kit_test_support::assert_preset_snapshots!(&LAB, create_report);
}
