//! The CSV export of a day's discrepancies.

use super::record_audit::RecordAmounts;
use crate::ledger::Discrepancy;
use crate::message::{CHARGE_RECORD_COUNT, RECORD_IDS};

const COLUMNS: [&str; 9] = [
    "order",
    "time",
    "id",
    "type",
    "break",
    "ledger_gross",
    "ledger_fee",
    "statement_gross",
    "statement_fee",
];

pub(super) struct DiscrepancyRow {
    /// Starts at 1.
    pub order_number: u64,
    /// Seconds after midnight.
    pub start_s: u64,
    pub record: usize,
    pub discrepancy: Discrepancy,
    pub amounts: RecordAmounts,
}

/// Writes a header and `rows`. Amounts are unsigned, so that a spreadsheet parses no cell as a
/// formula.
pub(super) fn serialize_discrepancies(rows: &[DiscrepancyRow]) -> csv::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(COLUMNS)?;
    for row in rows {
        let record_type = if row.record < CHARGE_RECORD_COUNT {
            "charge"
        } else {
            "refund"
        };
        let fields: [&str; 9] = [
            &row.order_number.to_string(),
            &format_time_of_day(row.start_s),
            RECORD_IDS[row.record],
            record_type,
            row.discrepancy.get_value(),
            &row.amounts.ledger_gross.unsigned_abs().to_string(),
            &row.amounts.ledger_fee.unsigned_abs().to_string(),
            &row.amounts.statement_gross.unsigned_abs().to_string(),
            &row.amounts.statement_fee.unsigned_abs().to_string(),
        ];
        writer.write_record(fields)?;
    }
    let bytes = writer.into_inner().map_err(|error| error.into_error())?;
    Ok(String::from_utf8(bytes).expect("every field is UTF-8"))
}

/// `HH:MM:SS`.
fn format_time_of_day(time_s: u64) -> String {
    format!(
        "{:02}:{:02}:{:02}",
        time_s / 3_600,
        time_s / 60 % 60,
        time_s % 60
    )
}
