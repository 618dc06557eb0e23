//! The day simulation, checked against analytic probabilities.

use enum_map::EnumMap;
use kit_model::format::format_count;
use kit_model::{Job, ParamKind};
use kit_test_support::parse_settings;
use payments_model::status::format_day_summary;
use payments_model::{
    DaySimulation, DayTotals, DefenceComparison, Discrepancy, Invariant, LAB, LossKind, Rupiah,
};

const ORDER_COUNT: u64 = 20_000;
const BREAK_COLUMN: usize = 4;
const FIRST_AMOUNT_COLUMN: usize = 5;

fn run_day(params: &str) -> DaySimulation {
    let mut day =
        DaySimulation::from_settings(&parse_settings(&LAB, &format!("mode=day {params}")));
    day.run_to_completion();
    day
}

/// `name=value` pairs that set every fault rate to `percent`.
fn format_uniform_rates(percent: u32) -> String {
    LAB.params
        .iter()
        .filter(|param| {
            matches!(
                param.kind,
                ParamKind::Number {
                    unit: "%",
                    min: "0",
                    max: "100",
                    ..
                }
            )
        })
        .map(|param| format!("{}={percent}", param.name))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The totals of `ORDER_COUNT` orders, with every rate that `params` does not set at zero.
fn run_isolated_faults(params: &str) -> DayTotals {
    run_day(&format!(
        "{} payments={ORDER_COUNT} {params}",
        format_uniform_rates(0)
    ))
    .totals
    .selected
}

fn parse_csv_rows(day: &DaySimulation) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(day.export_csv().as_bytes())
        .records()
        .map(Result::unwrap)
        .collect()
}

/// Asserts that `count` is within four standard deviations of the binomial mean.
#[track_caller]
fn assert_binomial_count(count: u64, probability: f64) {
    let mean = ORDER_COUNT as f64 * probability;
    let deviation = (mean * (1.0 - probability)).sqrt();
    assert!(
        (count as f64 - mean).abs() < 4.0 * deviation,
        "count is {count}; expected about {mean}"
    );
}

#[test]
fn day_counts_match_analytic_probabilities() {
    let count_double_charges = |params: &str| run_isolated_faults(params).get_double_charge_count();
    // With one retry and no key: the first request arrives, its reply is lost, and the retry
    // arrives.
    // Otherwise the customer's second attempt must debit twice, or add to one unconfirmed debit.
    let loss = 0.1;
    let arrival = 0.9;
    let in_one_attempt = arrival * loss * arrival;
    let after_no_debit = loss * loss * in_one_attempt;
    let after_unconfirmed_debit = 2.0 * arrival * loss * loss * (1.0 - loss * loss);
    assert_binomial_count(
        count_double_charges("losses=10"),
        in_one_attempt + after_no_debit + after_unconfirmed_debit,
    );
    assert_binomial_count(count_double_charges("double_taps=5"), 0.05);
    let totals = run_isolated_faults("reversals=5");
    assert_binomial_count(totals.false_confirmation_count, 0.05);
    assert_binomial_count(totals.discrepancy_counts[Discrepancy::Status], 0.05);
    // Three quarters of slow calls exceed a timeout of 30 s.
    assert_binomial_count(count_double_charges("slow_calls=10"), 0.075);
    assert_eq!(count_double_charges("slow_calls=10 timeout=120"), 0);
    // Of outages of 5,760 minutes halved 0 to 11 times, five exceed a retry period of 342 minutes.
    let totals = run_isolated_faults("outages=12 flow=approval webhook_gaps=2,10,30,90,210");
    assert_binomial_count(totals.discrepancy_counts[Discrepancy::ProviderOnly], 0.05);
}

#[test]
fn day_without_faults_has_no_violations() {
    let totals = run_isolated_faults("");
    assert_eq!(totals.violation_counts, EnumMap::default());
    assert_eq!(totals.violating_order_count, 0);
    assert_eq!(totals.morning_drift, Rupiah::ZERO);
    // An order in the last seconds of the day is booked after midnight.
    assert_eq!(totals.drift_by_hour[..23], [Rupiah::ZERO; 23]);
}

#[test]
fn day_with_default_rates_has_violations_only_without_defences() {
    let day = run_day("");
    let DefenceComparison { selected, defended } = &day.totals;
    assert_eq!(day.completed_order_count, 100_000);
    assert!(selected.get_double_charge_count() > 1_000);
    assert!(selected.false_confirmation_count > 0);
    assert!(selected.morning_drift > Rupiah::ZERO);
    assert_eq!(defended.violation_counts, EnumMap::default());
    assert_eq!(defended.morning_drift, Rupiah::ZERO);
}

#[test]
fn reconciliation_removes_drift_but_not_double_charges() {
    let unreconciled = run_isolated_faults("losses=5 defences=none");
    let reconciled = run_isolated_faults("losses=5 defences=reconcile");
    assert_eq!(
        reconciled.get_double_charge_count(),
        unreconciled.get_double_charge_count()
    );
    assert_eq!(
        reconciled.discrepancy_counts,
        unreconciled.discrepancy_counts
    );
    assert!(unreconciled.morning_drift > Rupiah::ZERO);
    assert_eq!(reconciled.morning_drift, Rupiah::ZERO);
}

#[test]
fn export_csv_has_one_row_per_discrepancy_of_every_kind() {
    let day = run_day(&format!(
        "{} payments=20000 rounding=down",
        format_uniform_rates(10)
    ));
    let rows = parse_csv_rows(&day);
    for (discrepancy, count) in day.totals.selected.discrepancy_counts {
        let name = discrepancy.get_value();
        assert!(count > 0, "{name}");
        assert_eq!(
            rows.iter().filter(|row| &row[BREAK_COLUMN] == name).count() as u64,
            count
        );
    }
    for row in &rows {
        assert_eq!(row.len(), 9);
        assert!(
            row.iter()
                .all(|cell| cell.starts_with(char::is_alphanumeric))
        );
    }
}

#[test]
fn day_terminates_with_extreme_settings() {
    for percent in [50, 100] {
        let rates = format_uniform_rates(percent);
        let day = run_day(&format!(
            "{rates} payments=2000 retries=5 amount=250000000 fee=20 flow=approval"
        ));
        assert_eq!(day.completed_order_count, 2_000, "{percent}");
        assert!(day.totals.selected.capped_order_count > 0, "{percent}");
        assert!(percent == 100 || day.totals.selected.get_double_charge_count() > 0);
    }
}

#[test]
fn format_day_summary_names_each_violation() {
    for (params, invariant, expected_count, label) in [
        (
            "defences=all,-fresh",
            Invariant::NotBlocked,
            3_083,
            "unable to pay",
        ),
        (
            "defences=all,-refund-key",
            Invariant::RefundsWithinDebit,
            19,
            "over-refunded",
        ),
        (
            "defences=all,-cancel flow=approval",
            Invariant::DebitFulfilled,
            1_002,
            "paid for nothing",
        ),
    ] {
        let day = run_day(params);
        let totals = &day.totals.selected;
        assert_eq!(
            totals.violation_counts[invariant], expected_count,
            "{params}"
        );
        assert_eq!(totals.violating_order_count, expected_count, "{params}");
        let count_text = format_count(expected_count);
        assert_eq!(
            format_day_summary(day.completed_order_count, totals),
            format!("Of 100,000 payments, {count_text} broke a rule: {count_text} {label}.")
        );
    }
}

#[test]
fn day_counts_losses_under_all_defences() {
    // The customer pays again after a reversal, so the goods stay unpaid only after a second one.
    let totals = run_isolated_faults("defences=all reversals=20");
    assert_binomial_count(totals.loss_counts[LossKind::UnpaidDelivery], 0.04);
    let totals =
        run_isolated_faults("defences=all refund_share=10 refund_size=100 refund_failures=100");
    let owed_count = totals.loss_counts[LossKind::RefundOwed];
    assert_binomial_count(owed_count, 0.1);
    let expected = format!(
        "Of 20,000 payments, none broke a rule. Still, {} left a refund owed.",
        format_count(owed_count)
    );
    assert_eq!(format_day_summary(ORDER_COUNT, &totals), expected);
}

#[test]
fn format_day_summary_counts_incomplete_orders() {
    assert_eq!(
        format_day_summary(ORDER_COUNT, &run_isolated_faults("")),
        "Of 20,000 payments, none went wrong."
    );
    let expected = "Of 20,000 payments, none broke a rule. Still, 20,000 never went through.";
    assert_eq!(
        format_day_summary(ORDER_COUNT, &run_isolated_faults("losses=100")),
        expected
    );
}

#[test]
fn day_counts_timing_discrepancies_as_midnight_drift() {
    let day = run_day("defences=all flow=approval");
    let mut rows = parse_csv_rows(&day);
    rows.retain(|row| &row[BREAK_COLUMN] == "timing");
    assert!(!rows.is_empty());
    let mut unbooked_net = Rupiah::ZERO;
    for row in &rows {
        let [ledger_gross, ledger_fee, statement_gross, statement_fee]: [i64; 4] =
            std::array::from_fn(|index| row[FIRST_AMOUNT_COLUMN + index].parse().unwrap());
        assert_eq!([ledger_gross, ledger_fee], [0, 0]);
        assert!(statement_gross > 0);
        unbooked_net += Rupiah(statement_gross - statement_fee);
    }
    assert_eq!(
        day.totals.selected.compute_cumulative_drift(24),
        unbooked_net
    );
    assert_eq!(day.totals.selected.morning_drift, Rupiah::ZERO);
}

#[test]
fn day_ignores_webhook_outage_for_payment_booked_from_its_reply() {
    // Only orders whose reply is lost wait for the webhook, and only until the retry 30 s later.
    let totals = run_isolated_faults("defences=all losses=20 retries=5 outages=100 outage=600");
    assert!(totals.discrepancy_counts[Discrepancy::Timing] < 20);
}

#[test]
fn day_samples_other_faults_when_every_webhook_is_duplicated() {
    let totals = run_isolated_faults("reversals=5 redeliveries=100");
    assert_binomial_count(totals.false_confirmation_count, 0.05);
    assert_eq!(totals.capped_order_count, 0);
    assert_eq!(totals.overflowed_order_count, 0);
    assert_eq!(
        run_isolated_faults("defences=all losses=100").capped_order_count,
        ORDER_COUNT
    );
}

#[test]
fn day_expires_keys_by_elapsed_time() {
    // A reply is lost for 25% of orders. The retry is an hour later, which for 1 in 24 is the next
    // day.
    let params = "defences=all,-inquire timeout=3600 losses=50 outage=0";
    let count_double_charges = |contract: &str| {
        run_isolated_faults(&format!("{params} {contract}")).get_double_charge_count()
    };
    assert_eq!(count_double_charges("contract=snap key_life=1440"), 0);
    assert_eq!(count_double_charges("contract=stripe"), 0);
    let snap_count = count_double_charges("contract=snap");
    let midtrans_count = count_double_charges("contract=midtrans");
    assert!(midtrans_count > 2_500, "{midtrans_count}");
    assert!(
        (midtrans_count / 48..midtrans_count / 12).contains(&snap_count),
        "{snap_count} {midtrans_count}"
    );
}

/// The probability that Midtrans's four uniform retry gaps total less than `outage_minutes`, by
/// inclusion-exclusion.
fn compute_midtrans_loss_probability(outage_minutes: f64) -> f64 {
    let max_gaps_minutes = [2.0, 10.0, 30.0, 90.0];
    let terms = (0..16_u32).map(|subset| {
        let subset_sum: f64 = max_gaps_minutes
            .iter()
            .enumerate()
            .filter(|(index, _)| (subset >> index) & 1 == 1)
            .map(|(_, gap)| gap)
            .sum();
        (-1_f64).powi(subset.count_ones() as i32) * (outage_minutes - subset_sum).max(0.0).powi(4)
    });
    terms.sum::<f64>() / (24.0 * max_gaps_minutes.iter().product::<f64>())
}

#[test]
fn day_samples_midtrans_retry_gaps_up_to_their_bounds() {
    let expected = (0..12)
        .map(|halving_count| compute_midtrans_loss_probability(f64::from(180 >> halving_count)))
        .sum::<f64>()
        / 12.0;
    let totals = run_isolated_faults("outages=100 flow=approval contract=midtrans outage=180");
    assert_binomial_count(
        totals.discrepancy_counts[Discrepancy::ProviderOnly],
        expected,
    );
}

#[test]
fn format_day_summary_reports_morning_drift() {
    let totals = run_isolated_faults("defences=all rounding=down");
    let drift = totals.morning_drift;
    let expected = format!(
        "Of 20,000 payments, none broke a rule, but next morning the books are out by {drift}."
    );
    assert_eq!(format_day_summary(ORDER_COUNT, &totals), expected);
}
