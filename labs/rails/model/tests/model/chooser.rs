use kit_model::RandomStream;
use rails_model::{
    Evaluation, Merchant, Payment, Purpose, RAILS, Rail, Rupiah, SourcedValue, evaluate_rails,
    find_cheapest_bands, read_payment,
};
use serde_json::json;

use crate::{create_rail_report, create_report_json, find_rail, parse_query};

fn evaluate_query(query: &str) -> Evaluation {
    evaluate_rails(read_payment(&parse_query(query)), RAILS)
}

#[test]
fn eligibility_changes_exactly_at_each_limit() {
    for (id, purpose, accepted_amount, rejected_amount) in [
        ("bi-fast", "transfer", 250_000_000_u64, 250_000_001_u64),
        ("rtgs", "transfer", 100_000_001, 100_000_000),
        ("skn", "transfer", 1_000_000_000, 1_000_000_001),
        ("online", "transfer", 10_000, 9_999),
        ("qris", "checkout", 10_000_000, 10_000_001),
        ("ovo", "checkout", 20_000_000, 20_000_001),
    ] {
        let [accepted, rejected] = [accepted_amount, rejected_amount]
            .map(|amount| create_rail_report(id, &format!("amount={amount}&purpose={purpose}")));
        assert_eq!(
            json!([accepted["eligible"], accepted["reason"]]),
            json!([true, null]),
            "{id}"
        );
        assert_eq!(
            json!([rejected["eligible"], rejected["fee"], rejected["arrives"]]),
            json!([false, null, null]),
            "{id}"
        );
        assert!(rejected["reason"].as_str().unwrap().contains("Rp"), "{id}");
    }
}

#[test]
fn report_fee_is_upper_bound_of_matching_tier() {
    for (id, merchant, amount, fee) in [
        ("qris", "micro", 500_000, 0),
        ("qris", "micro", 500_001, 1_500),
        ("qris", "regular", 500_000, 3_500),
        ("qris", "regular", 71, 0),
        ("qris", "regular", 72, 1),
        ("qris", "education", 1_000_000, 6_000),
        ("qris", "government", 1_000_000, 0),
        ("gpn", "regular", 1_000_000, 10_000),
        ("cards", "regular", 1_000_000, 28_000),
        (
            "cards",
            "regular",
            1_000_000_000_000_000_u64,
            26_000_000_002_000_u64,
        ),
    ] {
        assert_eq!(
            create_rail_report(
                id,
                &format!("purpose=checkout&merchant={merchant}&amount={amount}")
            )["fee"],
            fee,
            "{id}"
        );
    }
}

#[test]
fn report_defers_large_friday_evening_transfer_to_monday() {
    let report = create_report_json("amount=300000000&at=2027-01-08T17:00");
    let rails = report["rails"].as_array().unwrap();
    let eligible = rails.iter().filter(|rail| rail["eligible"] == true);
    assert_eq!(
        eligible
            .map(|rail| json!([rail["id"], rail["fee"], rail["arrives"]]))
            .collect::<Vec<_>>(),
        [
            json!(["skn", 2_900, "2027-01-11T08:00:00+07:00"]),
            json!(["rtgs", 35_000, "2027-01-11T06:30:00+07:00"])
        ]
    );
    assert_eq!(
        json!([rails.len(), report["cheapest"], report["fastest"]]),
        json!([13, "skn", "rtgs"])
    );
}

#[test]
fn recommendation_reason_gives_margin_over_runner_up() {
    let list_reasons = |query| {
        let evaluation = evaluate_query(query);
        [evaluation.cheapest, evaluation.fastest]
            .map(|recommendation| recommendation.unwrap().reason.replace('\u{a0}', " "))
    };
    assert_eq!(
        list_reasons("amount=250000001"),
        ["Rp 32,100 less than BI-RTGS.", "45 min ahead of SKNBI."]
    );
    assert_eq!(
        list_reasons("amount=2 miliar"),
        ["No other rail is known to do it."; 2]
    );
    assert_eq!(
        list_reasons("purpose=checkout&merchant=government")[0],
        "Level with GPN debit (unverified)."
    );
}

#[test]
fn evaluate_rails_never_recommends_unknown_fee_or_timing() {
    let known = *find_rail("bi-fast");
    let unknown = Rail {
        id: "mystery",
        fee: &[],
        credit: SourcedValue {
            value: None,
            ..known.credit
        },
        ..known
    };
    let rails = &*vec![unknown, known].leak();
    let payment = read_payment(&parse_query(""));
    let evaluation = evaluate_rails(payment, rails);
    assert_eq!(evaluation.eligibilities[0].rejection, None);
    assert_eq!(
        [evaluation.cheapest, evaluation.fastest]
            .map(|recommendation| recommendation.unwrap().rail.id),
        ["bi-fast"; 2]
    );
    let without_known_rail = evaluate_rails(payment, &rails[..1]);
    assert!(without_known_rail.cheapest.is_none() && without_known_rail.fastest.is_none());
}

#[test]
fn eligibility_lists_unverified_properties_it_depends_on() {
    for (id, query, expected) in [
        ("bi-fast", "", json!([])),
        ("online", "amount=5000", json!(["minimum"])),
        ("skn", "amount=9999", json!(["minimum"])),
        ("skn", "amount=10000", json!([])),
        (
            "gopay",
            "purpose=checkout",
            json!(["fee", "hours", "timing"]),
        ),
        (
            "gpn",
            "purpose=checkout",
            json!(["maximum", "hours", "timing"]),
        ),
    ] {
        assert_eq!(
            create_rail_report(id, query)["unverified"],
            expected,
            "{id}"
        );
    }
}

#[test]
fn find_cheapest_bands_matches_computed_crossovers() {
    let list_bands = |query| {
        let bands = find_cheapest_bands(read_payment(&parse_query(query)), RAILS);
        bands
            .iter()
            .map(|band| (band.min_amount.0, band.rail.unwrap().id))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        list_bands(""),
        [
            (1, "bi-fast"),
            (250_000_001, "skn"),
            (1_000_000_001, "rtgs")
        ]
    );
    // 4,000 / 0.7% and 4,000 / 0.3%.
    assert_eq!(
        list_bands("purpose=checkout")[..2],
        [(1, "qris"), (571_429, "va")]
    );
    assert_eq!(
        list_bands("purpose=checkout&merchant=micro")[..2],
        [(1, "qris"), (1_333_334, "va")]
    );
}

#[test]
fn cheapest_recommendation_matches_band_at_any_amount() {
    let mut random = RandomStream::new(5, 0);
    let default_payment = read_payment(&parse_query(""));
    for &purpose in Purpose::ALL {
        for &merchant in Merchant::ALL {
            let payment = Payment {
                purpose,
                merchant,
                ..default_payment
            };
            let bands = find_cheapest_bands(payment, RAILS);
            let boundaries = bands
                .iter()
                .flat_map(|band| [band.min_amount, band.max_amount]);
            let samples = (0..1_000)
                .map(|_| Rupiah((random.sample_below(1 << 40) >> random.sample_below(40)) + 1));
            for amount in boundaries.chain(samples) {
                let band = bands
                    .iter()
                    .find(|band| (band.min_amount..=band.max_amount).contains(&amount))
                    .unwrap();
                let cheapest = evaluate_rails(payment.with_amount(amount), RAILS)
                    .cheapest
                    .unwrap();
                assert_eq!(
                    band.rail.map(|rail| rail.id),
                    Some(cheapest.rail.id),
                    "{purpose:?} {merchant:?} {amount}"
                );
            }
        }
    }
}

#[test]
fn fastest_recommendation_caveat_includes_posting_delay() {
    let get_caveat = |query| evaluate_query(query).fastest.unwrap().caveat;
    assert!(get_caveat("preset=friday-evening").starts_with("Banks may add 2\u{a0}h."));
    assert!(
        get_caveat("amount=100jt&at=2027-01-08T17:00")
            .find("Banks")
            .is_none()
    );
}
