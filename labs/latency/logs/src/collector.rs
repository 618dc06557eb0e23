//! Converts the selected fields of each record into an [`Entry`].

use std::mem::take;
use std::ops::Range;

use enum_map::EnumMap;
use kit_model::format::format_excerpt;
use kit_model::{DAY, Decimal, MINUTE, Nanos, SECOND};

use crate::address::{find_first_hop, find_forwarded_client, is_same_client, is_trusted_proxy};
use crate::clients::ClientTable;
use crate::date::{MIN_ABSOLUTE_TIME, ParsedTime, TimestampParser};
use crate::detection::Format;
use crate::error::LogError;
use crate::names::Role;
use crate::numbers::NumberParser;
use crate::radix_sort::RadixSort;
use crate::recording::{Anomalies, Entry, Recording};
use crate::selection::{FieldNames, FieldSelection};
use crate::skipped::{SkipReason, SkippedLines};
use crate::values::is_missing;
use crate::visitor::{FieldVisitor, RecordSink, RecordStatus};

const MAX_REQUESTS: usize = 20_000_000;
/// This many integer minutes, each with several requests, indicate that the seconds were dropped.
const MIN_INTEGER_MINUTES: usize = 5;
/// Spreadsheets count days from 1900. These are the years 2009 to 2050, if parsed as seconds.
const SERIAL_DATE_RANGE: Range<Nanos> = Nanos::from_secs(40_000)..Nanos::from_secs(55_000);
const MAX_SERIAL_DATE_SPAN: Nanos = Nanos::from_secs(100);
const MAX_TIME_SPAN: Nanos = DAY.saturating_mul(10 * 365);

/// Accumulates a [`Recording`] from records.
#[derive(Default)]
pub struct Collector {
    selection: FieldSelection,
    /// The current record's values.
    values: EnumMap<Role, String>,
    /// Whether any record has had a value for each role.
    has_value: EnumMap<Role, bool>,
    timestamp_parser: TimestampParser,
    number_parser: NumberParser,
    /// Whether any time is written as a date.
    pub has_dates: bool,
    /// Whether any time is written with a fraction of a second.
    has_fractions: bool,
    integer_second_count: usize,
    /// Whether any time is not an integer minute.
    has_seconds: bool,
    time_change_count: usize,
    sort: RadixSort,
    /// The last line that has the minimum time.
    earliest_line: u64,
    /// The last line that has the maximum time.
    latest_line: u64,
    clients: ClientTable,
    pub skipped: SkippedLines,
    anomalies: Anomalies,
}

impl FieldVisitor for Collector {
    fn should_visit_prefix(&self, prefix: &str) -> bool {
        self.selection
            .iter_paths()
            .any(|(_, path)| path.starts_with(prefix))
    }

    fn visit_field(&mut self, path: &str, value: &str) {
        for (role, selected_path) in self.selection.iter_paths() {
            if selected_path == path && self.values[role].is_empty() && !is_missing(value) {
                self.values[role].push_str(value);
                self.has_value[role] = true;
            }
        }
    }
}

impl RecordSink for Collector {
    fn end_record(
        &mut self,
        line_number: u64,
        text: &str,
        status: RecordStatus,
    ) -> Result<(), LogError> {
        let time_text = &self.values[Role::Time];
        match status {
            RecordStatus::SurplusDigits if time_text.bytes().all(|byte| byte.is_ascii_digit()) => {
                return Err(LogError::SurplusCells { line_number });
            }
            RecordStatus::SurplusDigits => {
                self.skipped
                    .add_line(line_number, SkipReason::WrongFormat, text)
            }
            RecordStatus::Invalid(reason) => self.skipped.add_line(line_number, reason, text),
            // A container's log also holds its start-up messages and errors.
            RecordStatus::Valid if time_text.is_empty() && text.starts_with('{') => {
                self.skipped
                    .add_line(line_number, SkipReason::WrongFormat, text);
            }
            RecordStatus::Valid => self.add_record(line_number)?,
        }
        for value in self.values.values_mut() {
            value.clear();
        }
        Ok(())
    }
}

impl Collector {
    pub fn new(selection: FieldSelection) -> Self {
        Self {
            selection,
            ..Self::default()
        }
    }

    /// Parses the current record's values, and adds an entry or a skipped line.
    fn add_record(&mut self, line_number: u64) -> Result<(), LogError> {
        let time_text = &self.values[Role::Time];
        let date = self.timestamp_parser.parse(time_text);
        let parsed_time = date
            .or_else(|| self.number_parser.parse_time(time_text))
            .filter(|parsed| parsed.time < Nanos::MAX - MAX_TIME_SPAN);
        let Some(ParsedTime { time, has_fraction }) = parsed_time else {
            self.skipped
                .add_line(line_number, SkipReason::InvalidTime, time_text);
            return Ok(());
        };
        let cost_text = &self.values[Role::Cost];
        let Some(cost) = self.number_parser.parse_cost(cost_text) else {
            self.skipped
                .add_line(line_number, SkipReason::InvalidCost, cost_text);
            return Ok(());
        };
        if self.sort.entries.len() == MAX_REQUESTS {
            return Err(LogError::TooManyRequests);
        }
        self.has_dates |= date.is_some();
        self.has_fractions |= has_fraction;
        self.integer_second_count += usize::from((time % SECOND).is_zero());
        let elapsed = match self.values[Role::Elapsed].as_str() {
            "" => Nanos::ZERO,
            text => Decimal::parse_rounded(text).map_or(Nanos::ZERO, Nanos::from_decimal_secs),
        };
        let entry = Entry {
            time: time.saturating_sub(elapsed),
            cost,
            client: self.resolve_client(line_number),
        };
        self.push_entry(entry, line_number);
        Ok(())
    }

    fn push_entry(&mut self, entry: Entry, line_number: u64) {
        let previous = self.sort.entries.last();
        self.anomalies.has_mixed_costs |=
            previous.is_some_and(|previous| previous.cost != entry.cost);
        self.time_change_count +=
            usize::from(previous.is_none_or(|previous| previous.time != entry.time));
        self.has_seconds |= !(entry.time % MINUTE).is_zero();
        self.sort.push_entry(entry);
        if entry.time == self.sort.min_time {
            self.earliest_line = line_number;
        }
        if entry.time == self.sort.max_time {
            self.latest_line = line_number;
        }
    }

    /// The ID of the current record's client.
    fn resolve_client(&mut self, line_number: u64) -> u32 {
        let peer = self.values[Role::Client].as_str();
        let forwarded = self.values[Role::Forwarded].as_str();
        let mut list = peer;
        let mut name = peer;
        if peer.contains(',') {
            let first_hop = find_first_hop(peer).filter(|_| self.selection.is_first_hop);
            name = first_hop
                .or_else(|| find_forwarded_client(peer))
                .unwrap_or(peer);
        }
        if let Some(client) = find_forwarded_client(forwarded) {
            if is_trusted_proxy(name) {
                list = forwarded;
                name = client;
            } else if !is_same_client(client, name) {
                self.anomalies.ignored_forwarded_count += 1;
            }
        }
        if list.len() > name.len()
            && find_first_hop(list).is_some_and(|hop| !is_same_client(hop, name))
        {
            self.anomalies.ignored_first_hop_count += 1;
        }
        if !name.is_ascii() && name.contains(char::REPLACEMENT_CHARACTER) {
            self.anomalies
                .undecodable_client_line
                .get_or_insert(line_number);
        }
        self.anomalies.anonymous_count += u64::from(name.is_empty());
        self.clients.intern_name(name)
    }

    /// Validates the file after its last record, and deselects the fields that had no value.
    pub fn end_input(&mut self, requested: &FieldNames) -> Result<(), LogError> {
        self.validate_requested_fields(requested)?;
        for role in [Role::Client, Role::Forwarded, Role::Cost, Role::Elapsed] {
            if !self.has_value[role] {
                self.selection.paths[role] = None;
            }
        }
        self.number_parser.validate_separators()?;
        self.validate_times(requested)?;
        self.anomalies.has_unordered_offsets = self.sort.is_unsorted && !self.has_absolute_times();
        self.anomalies.has_minute_resolution = self.has_absolute_times()
            && !self.has_seconds
            && (MIN_INTEGER_MINUTES..=self.sort.entries.len() / 2)
                .contains(&self.time_change_count);
        Ok(())
    }

    fn validate_requested_fields(&self, requested: &FieldNames) -> Result<(), LogError> {
        for (param_name, field_name, role) in [
            ("time_field", &requested.time, Role::Time),
            ("client_field", &requested.client, Role::Client),
            ("cost_field", &requested.cost, Role::Cost),
        ] {
            if !field_name.is_empty()
                && self.selection.paths[role].is_some()
                && !self.has_value[role]
            {
                return Err(LogError::EmptyField {
                    param_name,
                    field_name: format_excerpt(field_name),
                    available_paths: self.selection.format_available_paths(),
                });
            }
        }
        Ok(())
    }

    fn validate_times(&self, requested: &FieldNames) -> Result<(), LogError> {
        if self.sort.entries.is_empty() {
            return Err(match self.skipped.examples.first() {
                Some(example) => LogError::AllLinesSkipped {
                    first_example: example.clone(),
                },
                None => LogError::NoRows,
            });
        }
        let time_span = self.sort.get_time_span();
        if time_span > MAX_TIME_SPAN {
            return Err(LogError::SpanTooLong {
                earliest_line: self.earliest_line,
                latest_line: self.latest_line,
            });
        }
        let is_in_serial_range =
            SERIAL_DATE_RANGE.contains(&self.sort.min_time) && time_span < MAX_SERIAL_DATE_SPAN;
        if is_in_serial_range && self.sort.has_subsecond_times && requested.time.is_empty() {
            let path = format_excerpt(self.selection.get_path(Role::Time).unwrap_or_default());
            return Err(LogError::PossibleSerialDates { path });
        }
        Ok(())
    }

    fn has_absolute_times(&self) -> bool {
        self.has_dates || self.sort.min_time >= MIN_ABSOLUTE_TIME
    }

    /// Runs one step of the sort, and returns the recording after the last step.
    pub fn poll_recording(&mut self, format: &Format) -> Option<Recording> {
        if !self.sort.run_step() {
            return None;
        }
        let has_second_resolution = !self.sort.has_subsecond_times;
        let is_truncated = if self.has_absolute_times() {
            // A log shipper pads seconds with `.000`, and a finer clock seldom gives an integer.
            self.integer_second_count * 2 > self.sort.entries.len()
        } else {
            has_second_resolution && !self.has_fractions && !matches!(format, Format::Csv(_))
        };
        Some(Recording {
            format: format.get_name(),
            entries: take(&mut self.sort.entries),
            has_second_resolution,
            is_truncated,
            clients: take(&mut self.clients),
            skipped: take(&mut self.skipped),
            fields: take(&mut self.selection),
            anomalies: take(&mut self.anomalies),
        })
    }
}
