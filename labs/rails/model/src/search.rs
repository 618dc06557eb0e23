//! The table's text filter.

use crate::amount::parse_number;
use crate::column::Column;
use crate::payment::Payment;
use crate::rail::Rail;

/// Whether each whitespace-separated term of `query` occurs in `rail`'s ID, description or cells.
pub(crate) fn is_search_match(rail: &Rail, query: &str, payment: Payment) -> bool {
    if query.is_empty() {
        return true;
    }
    let mut texts = vec![normalize_text(rail.id), normalize_text(rail.about)];
    for column in Column::ALL {
        texts.push(normalize_text(
            &column.create_cell(rail, payment).to_plain_text(),
        ));
    }
    query
        .split_whitespace()
        .map(normalize_text)
        .all(|term| texts.iter().any(|text| text.contains(&term)))
}

/// Removes case and punctuation, so that `bifast` matches BI-FAST. Each number becomes its value in
/// brackets, so that `2.500` matches Rp 2,500, but not Rp 25,000 or Rp 2,500,000.
fn normalize_text(text: &str) -> String {
    let mut normalized = String::new();
    let mut remainder = text;
    while let Some(first) = remainder.chars().next() {
        let mut length = first.len_utf8();
        if first.is_ascii_digit() {
            let end = remainder.find(|character: char| !matches!(character, '0'..='9' | '.' | ','));
            let number = remainder[..end.unwrap_or(remainder.len())].trim_end_matches(['.', ',']);
            length = number.len();
            normalized += &format!(
                "[{}]",
                normalize_number(number).as_deref().unwrap_or(number)
            );
        } else if !first.is_whitespace() && !"-.,'".contains(first) {
            normalized.push(first.to_ascii_lowercase());
        }
        remainder = &remainder[length..];
    }
    normalized
}

/// The value in billionths, which is the same text for `1.5`, `1,5` and `1.50`.
fn normalize_number(text: &str) -> Option<String> {
    let number = parse_number(text)?;
    let exponent = 9_usize.checked_sub(number.decimal_places)?;
    let billionths = u128::from(number.significand?) * 10_u128.pow(exponent as u32);
    Some(billionths.to_string())
}
