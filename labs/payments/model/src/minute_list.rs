use kit_model::Decimal;

const MAX_LIST_LENGTH: usize = 30;
const MAX_MINUTES: u64 = 1_000_000;

/// Parses comma-separated integer minutes, such as `2,10,30`. Returns `None` if `text` is empty or
/// malformed, or exceeds `MAX_LIST_LENGTH` or `MAX_MINUTES`.
pub(crate) fn parse_minute_list(text: &str) -> Option<Vec<u64>> {
    let mut values = Vec::new();
    for token in text.split(',') {
        let value = Decimal::parse(token.trim())?;
        if !value.is_integer() || value.floor() > MAX_MINUTES || values.len() == MAX_LIST_LENGTH {
            return None;
        }
        values.push(value.floor());
    }
    Some(values)
}
