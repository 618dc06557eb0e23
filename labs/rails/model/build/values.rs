//! Each `compile_*` function validates one kind of value, and returns it as a Rust expression.

use std::fmt::Debug;

use jiff::civil::{Date, Time};
use kit_model::{Choice, ChoiceEnum, Decimal};
use toml::Value;

use crate::enums::Remedy;
use crate::error::{DataError, Result};

pub const UNLIMITED_CODE: &str = "Rupiah::UNLIMITED";
const BILLIONTHS_PER_BASIS_POINT: u64 = Decimal::SCALE / 100;

#[derive(Default, PartialEq, PartialOrd)]
struct ParsedPrice {
    basis_points: u64,
    flat_rupiah: u64,
}

/// The path of the variant of `T` that `text` names. `choices` is `T::CHOICES`.
pub fn compile_choice<T: ChoiceEnum + Debug>(text: &str, choices: &[Choice]) -> Result<String> {
    let Some(variant) = T::from_value(text) else {
        let values: Vec<_> = choices.iter().map(|choice| choice.value).collect();
        let expected = format!("one of {}", values.join(", "));
        return Err(DataError::new_invalid_value(&expected, text));
    };
    let type_name = std::any::type_name::<T>()
        .rsplit("::")
        .next()
        .unwrap_or_default();
    Ok(format!("{type_name}::{variant:?}"))
}

pub fn compile_amount(value: &Value) -> Result<String> {
    match value {
        Value::Integer(amount @ 1..) => Ok(format!("Rupiah({amount})")),
        _ => Err(DataError::InvalidValue {
            expected: "whole rupiah above 0".to_owned(),
            actual: value.to_string(),
        }),
    }
}

pub fn compile_maximum(value: &Value) -> Result<String> {
    if value.as_str() == Some("none") {
        Ok(UNLIMITED_CODE.to_owned())
    } else {
        compile_amount(value)
    }
}

pub fn compile_delay(text: &str) -> Result<String> {
    if let Some((min, max)) =
        parse_range(text, |bound| bound.strip_prefix("T+")?.parse::<u8>().ok())
    {
        Ok(format!("Delay::BusinessDays {{ min: {min}, max: {max} }}"))
    } else if let Some((min, max)) = parse_range(text, parse_duration_secs) {
        Ok(format!(
            "Delay::Elapsed {{ min: Nanos::from_secs({min}), max: Nanos::from_secs({max}) }}"
        ))
    } else {
        let expected = "a time or a rising range, such as \"3 s\" or \"T+1 to T+2\"";
        Err(DataError::new_invalid_value(expected, text))
    }
}

pub fn compile_recourse(text: &str) -> Result<String> {
    if let Some((min, max)) = parse_range(text, |bound| parse_integer(bound.strip_suffix(" days")?))
    {
        return Ok(format!("Recourse::WithinDays {{ min: {min}, max: {max} }}"));
    }
    let remedy = compile_choice::<Remedy>(text, Remedy::CHOICES)
        .map_err(|cause| DataError::InvalidRecourse(Box::new(cause)))?;
    Ok(format!("Recourse::Other({remedy})"))
}

pub fn compile_charge(text: &str) -> Result<String> {
    match parse_range(text, parse_price) {
        Some((low, high)) if low.flat_rupiah <= high.flat_rupiah => Ok(format!(
            "Charge {{ low: {}, high: {} }}",
            compile_price(&low),
            compile_price(&high)
        )),
        _ => {
            let expected = "a price or a rising range, such as \"Rp 2500\" or \"2.6% + Rp 2000\"";
            Err(DataError::new_invalid_value(expected, text))
        }
    }
}

fn compile_price(price: &ParsedPrice) -> String {
    format!(
        "Price {{ basis_points: {}, flat: Rupiah({}) }}",
        price.basis_points, price.flat_rupiah
    )
}

pub fn compile_hours(
    text: &str,
    windows: Option<&[String]>,
    posting: Option<&str>,
) -> Result<String> {
    if text == "always" && windows.is_none() && posting.is_none() {
        return Ok("Hours::Always".to_owned());
    }
    let (opens_at, closes_at) = parse_range(text, parse_time_of_day).ok_or_else(|| {
        DataError::new_invalid_value("\"always\" alone or \"06:30 to 16:30\"", text)
    })?;
    let windows = windows
        .unwrap_or_default()
        .iter()
        .map(|window| parse_time_of_day(window))
        .collect::<Option<Vec<_>>>()
        .ok_or(DataError::InvalidWindows)?;
    if !windows.is_sorted_by(|first, second| first < second)
        || windows.last().is_some_and(|last| *last <= closes_at)
    {
        return Err(DataError::InvalidWindows);
    }
    let posting_secs = posting
        .and_then(parse_duration_secs)
        .ok_or(DataError::InvalidPosting)?;
    let windows: Vec<_> = windows.into_iter().map(compile_time_of_day).collect();
    Ok(format!(
        "Hours::Business(BusinessHours {{ opens_at: {}, closes_at: {}, windows: &[{}], \
         posting_delay: Nanos::from_secs({posting_secs}) }})",
        compile_time_of_day(opens_at),
        compile_time_of_day(closes_at),
        windows.join(", ")
    ))
}

fn compile_time_of_day(time: Time) -> String {
    format!("time({}, {}, 0, 0)", time.hour(), time.minute())
}

/// Parses `2027-01-31`, `2027-01` or `2027`. A missing month or day is 1.
pub fn parse_partial_date(text: &str) -> Result<Date> {
    let suffix = match text.len() {
        4 => "-01-01",
        7 => "-01",
        _ => "",
    };
    let full_text = format!("{text}{suffix}");
    // The comparison rejects the other ISO 8601 forms that jiff accepts.
    let date = full_text
        .parse::<Date>()
        .ok()
        .filter(|date| date.to_string() == full_text);
    date.ok_or_else(|| DataError::new_invalid_value("a date", text))
}

/// Parses `A`, `A to B` or `up to B` into ascending bounds.
fn parse_range<T: Default + PartialOrd>(
    text: &str,
    parse_bound: impl Fn(&str) -> Option<T>,
) -> Option<(T, T)> {
    let (low, high) = text.split_once(" to ").unwrap_or((text, text));
    let low = if low == "up" {
        T::default()
    } else {
        parse_bound(low)?
    };
    let high = parse_bound(high)?;
    (low <= high).then_some((low, high))
}

fn parse_integer(text: &str) -> Option<u64> {
    text.parse::<u32>().ok().map(u64::from)
}

/// Parses `25 s`, `15 min` or `2 h`.
fn parse_duration_secs(text: &str) -> Option<u64> {
    let (count, unit) = text.split_once(' ')?;
    let unit_secs = match unit {
        "s" => 1,
        "min" => 60,
        "h" => 3_600,
        _ => return None,
    };
    Some(parse_integer(count)? * unit_secs)
}

/// Parses a sum such as `2.6% + Rp 2000`.
fn parse_price(text: &str) -> Option<ParsedPrice> {
    let mut price = ParsedPrice::default();
    for term in text.split(" + ") {
        if let Some(percent) = term.strip_suffix('%') {
            let percent = Decimal::parse(percent)?;
            if !percent
                .billionths
                .is_multiple_of(BILLIONTHS_PER_BASIS_POINT)
                || percent.floor() >= 100
            {
                return None;
            }
            price.basis_points += percent.billionths / BILLIONTHS_PER_BASIS_POINT;
        } else {
            price.flat_rupiah += parse_integer(term.strip_prefix("Rp ")?)?;
        }
    }
    Some(price)
}

fn parse_time_of_day(text: &str) -> Option<Time> {
    Time::strptime("%H:%M", text).ok()
}
