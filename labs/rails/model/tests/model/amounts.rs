use kit_model::RandomStream;
use kit_model::format::format_count;
use rails_model::params::AMOUNT;
use rails_model::{
    AmountError, MAX_AMOUNT, Rupiah, SortOrder, WibTimestamp, list_m_interpretations, parse_amount,
};

#[test]
fn parse_amount_accepts_indonesian_and_english_notations() {
    for (amount, inputs) in [
        (
            250_000_000,
            "250000000|Rp 250.000.000|250,000,000|250jt|250 JUTA|Rp250.000.000,00|IDR 250,000,000.00",
        ),
        (
            250_000_000,
            "Rp. 250.000.000,-|250 000 000| 250 million |0,25 miliar|0.250 bn|Rp\u{a0}250,000,000",
        ),
        (
            1_500_000,
            "1,5 juta|1.5jt|1500rb|1500k|1,50 jt|1.500,0 ribu|1500000 rupiah",
        ),
        (1_500, "1.500|1,500|1,5rb"),
        (MAX_AMOUNT.0, "1000 triliun"),
    ] {
        for text in inputs.split('|') {
            assert_eq!(parse_amount(text), Ok(Rupiah(amount)), "{text}");
        }
    }
}

#[test]
fn parse_amount_rejects_invalid_text_with_its_cause() {
    for (error, inputs) in [
        (AmountError::AmbiguousM, "250M|250 m|Rp 1,5M"),
        (AmountError::AmbiguousSeparator, "1.500 juta|2,250jt"),
        (
            AmountError::OutOfRange,
            "0|12,5|0.001|1000000000000001|99999999999999999999999|99999999999 t",
        ),
        (
            AmountError::Malformed,
            "|Rp|jt|-5|1.00.000|1,000.000.000|1..000|5.|1e6|$5|5 apples|٥|1 5",
        ),
    ] {
        for text in inputs.split('|') {
            assert_eq!(parse_amount(text), Err(error), "{text}");
        }
    }
}

#[test]
fn amount_param_error_names_the_cause() {
    for (text, expected) in [
        ("250M", "does M mean million or miliar?"),
        ("1.500 juta", "for thousands or for decimals?"),
        ("0", "from 1 to 1,000 trillion"),
        ("5 apples", "like 250000000"),
    ] {
        let message = AMOUNT.validate_value(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn list_m_interpretations_gives_million_and_miliar() {
    let amounts = list_m_interpretations("Rp 1,5M")
        .unwrap()
        .map(|text| parse_amount(&text));
    assert_eq!(amounts, [Ok(Rupiah(1_500_000)), Ok(Rupiah(1_500_000_000))]);
    assert_eq!(list_m_interpretations("250jt"), None);
}

#[test]
fn parse_amount_round_trips_both_digit_groupings() {
    let mut random = RandomStream::new(1, 0);
    for _ in 0..5_000 {
        let amount = (random.sample_below(MAX_AMOUNT.0) >> random.sample_below(50)) + 1;
        for text in [
            format_count(amount),
            format_count(amount).replace(',', ".") + ",00",
        ] {
            assert_eq!(parse_amount(&text), Ok(Rupiah(amount)), "{text}");
        }
    }
}

#[test]
fn parsers_return_value_in_range_or_fail_on_random_text() {
    let tokens: Vec<_> = "0|9|000|99999999|.|,| |-|m|M|jt|t|Rp|é|\u{a0}|2027-01-08|T|17:00|:|+|fee"
        .split('|')
        .collect();
    let mut random = RandomStream::new(2, 0);
    for _ in 0..50_000 {
        let text: String = (0..random.sample_below(8))
            .map(|_| tokens[random.sample_below(tokens.len() as u64) as usize])
            .collect();
        assert!(
            parse_amount(&text)
                .ok()
                .is_none_or(|amount| (Rupiah::ONE..=MAX_AMOUNT).contains(&amount)),
            "{text}"
        );
        assert_eq!(
            list_m_interpretations(&text).is_some(),
            parse_amount(&text) == Err(AmountError::AmbiguousM),
            "{text}"
        );
        assert!(
            WibTimestamp::parse(&text)
                .is_none_or(|timestamp| timestamp.to_input_value().starts_with("2027-01-0")),
            "{text}"
        );
        assert!(
            SortOrder::parse(&text).is_none_or(|order| order.keys.len() == 1),
            "{text}"
        );
    }
}
