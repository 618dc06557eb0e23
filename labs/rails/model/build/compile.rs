//! Validates the data file, and generates the Rust source of its statics.

use std::collections::BTreeSet;

use toml::{Table, Value};

use crate::enums::{Confidence, Family, Idempotency, Merchant, Purpose};
use crate::error::{DataError, KeyContext, Result};
use crate::schema::{
    DataFile, DifferenceSpec, HolidaysSpec, HoursSpec, RailSpec, SourceSpec, TierSpec, ValueSpec,
};
use crate::values::{
    UNLIMITED_CODE, compile_amount, compile_charge, compile_choice, compile_delay, compile_hours,
    compile_maximum, compile_recourse, parse_partial_date,
};

/// The one value that needs no source.
const NOT_APPLICABLE_CODE: &str = "Delay::NotApplicable";

/// Returns the items of the `data` module. An error names the rail and the key.
pub fn compile_data_file(text: &str) -> Result<String> {
    let file: DataFile = toml::from_str(text)?;
    let compiled_date = file.compiled.to_string();
    parse_partial_date(&compiled_date).with_key("compiled")?;
    let source_count = file.sources.len();
    let sources = join_code(
        file.sources
            .iter()
            .map(|(key, source)| compile_source(source).with_key(&format!("source {key}"))),
    )?;
    let compiler = Compiler {
        source_keys: file.sources.into_keys().collect(),
    };
    let specs = deserialize_rails(file.rails)?;
    let rails = join_code(specs.iter().map(|rail| {
        compiler
            .compile_rail(rail)
            .with_key(&format!("rail {}", rail.id))
    }))?;
    let choices = join_code(specs.iter().map(|rail| {
        Ok(format!(
            "Choice {{ value: {:?}, label: {:?} }}",
            rail.id, rail.name
        ))
    }))?;
    let holidays = compiler
        .compile_holidays(&file.holidays)
        .with_key("holidays")?;
    Ok(format!(
        "/// The date on which the data was gathered.\n\
         pub const COMPILED_DATE: &str = {compiled_date:?};\n\
         static SOURCES: [Source; {source_count}] = [{sources}];\n\
         /// In the order of the data file, which breaks every tie.\n\
         pub static RAILS: &[Rail] = &[{rails}];\n\
         pub(crate) const RAIL_CHOICES: &[Choice] = &[{choices}];\n\
         {holidays}"
    ))
}

fn deserialize_rails(tables: Vec<Table>) -> Result<Vec<RailSpec>> {
    let mut rails = Vec::new();
    for (index, table) in tables.into_iter().enumerate() {
        let key = match table.get("id").and_then(Value::as_str) {
            Some(id) => format!("rail {id}"),
            None => format!("rail {}", index + 1),
        };
        let rail = deserialize_rail(table, &rails).with_key(&key)?;
        rails.push(rail);
    }
    Ok(rails)
}

fn deserialize_rail(table: Table, previous_rails: &[RailSpec]) -> Result<RailSpec> {
    let rail = Value::Table(table).try_into::<RailSpec>()?;
    if previous_rails.iter().any(|other| other.id == rail.id) {
        return Err(DataError::DuplicateId);
    }
    let is_slug = rail
        .id
        .starts_with(|first: char| first.is_ascii_lowercase())
        && rail
            .id
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
    if !is_slug {
        return Err(DataError::InvalidId);
    }
    Ok(rail)
}

fn compile_source(source: &SourceSpec) -> Result<String> {
    let SourceSpec {
        name,
        confidence,
        date,
        url,
    } = source;
    if !url.is_empty() && !url.starts_with("https://") {
        return Err(DataError::InvalidUrl);
    }
    if let Some(date) = date {
        parse_partial_date(date).with_key("date")?;
    }
    let date = date.as_deref().unwrap_or_default();
    let confidence =
        compile_choice::<Confidence>(confidence, Confidence::CHOICES).with_key("confidence")?;
    Ok(format!(
        "Source {{ name: {name:?}, confidence: {confidence}, date: {date:?}, url: {url:?} }}"
    ))
}

struct Compiler {
    /// In the order of `SOURCES`.
    source_keys: Vec<String>,
}

impl Compiler {
    fn compile_rail(&self, rail: &RailSpec) -> Result<String> {
        let is_transfer = rail.purpose == Purpose::Transfer.get_value();
        let compile_settlement = |text: &str| {
            if !is_transfer {
                compile_delay(text)
            } else if text == "none" {
                Ok(NOT_APPLICABLE_CODE.to_owned())
            } else {
                Err(DataError::TransferSettlement)
            }
        };
        let compile_idempotency =
            |text: &str| compile_choice::<Idempotency>(text, Idempotency::CHOICES);
        let fields = [
            ("id", Ok(format!("{:?}", rail.id))),
            ("name", Ok(format!("{:?}", rail.name))),
            ("about", Ok(format!("{:?}", rail.about))),
            (
                "family",
                compile_choice::<Family>(&rail.family, Family::CHOICES),
            ),
            (
                "purpose",
                compile_choice::<Purpose>(&rail.purpose, Purpose::CHOICES),
            ),
            ("min", self.compile_value(&rail.min, compile_amount)),
            ("max", self.compile_value(&rail.max, compile_maximum)),
            ("fee", self.compile_tiers(&rail.fee)),
            ("hours", self.compile_hours_spec(&rail.hours)),
            ("ack", self.compile_text(&rail.ack, compile_delay)),
            ("credit", self.compile_text(&rail.credit, compile_delay)),
            (
                "settlement",
                self.compile_text(&rail.settlement, compile_settlement),
            ),
            (
                "idempotency",
                self.compile_text(&rail.idempotency, compile_idempotency),
            ),
            ("refund", self.compile_text(&rail.refund, compile_recourse)),
            (
                "disputes",
                self.compile_text(&rail.disputes, compile_recourse),
            ),
            ("differences", self.compile_differences(&rail.differences)),
        ];
        let fields = join_code(
            fields
                .into_iter()
                .map(|(key, code)| code.with_key(key).map(|code| format!("{key}: {code}"))),
        )?;
        if let Some(Value::Integer(min)) = &rail.min.value
            && let Some(Value::Integer(max)) = &rail.max.value
            && max < min
        {
            return Err(DataError::MaxBelowMin);
        }
        Ok(format!("Rail {{ {fields} }}"))
    }

    fn compile_value<T>(
        &self,
        spec: &ValueSpec<T>,
        compile: impl Fn(&T) -> Result<String>,
    ) -> Result<String> {
        let value = spec.value.as_ref().map(compile).transpose()?;
        self.compile_sourced_value(value, &spec.from, &spec.note)
    }

    fn compile_text(
        &self,
        spec: &ValueSpec<String>,
        compile: impl Fn(&str) -> Result<String>,
    ) -> Result<String> {
        self.compile_value(spec, |text| compile(text.as_str()))
    }

    fn compile_hours_spec(&self, spec: &HoursSpec) -> Result<String> {
        let value = spec
            .value
            .as_deref()
            .map(|text| compile_hours(text, spec.windows.as_deref(), spec.posting.as_deref()))
            .transpose()?;
        self.compile_sourced_value(value, &spec.from, &spec.note)
    }

    fn compile_tiers(&self, tiers: &[TierSpec]) -> Result<String> {
        let default_index = tiers
            .iter()
            .position(|tier| tier.merchant.is_none() && tier.up_to.is_none());
        if default_index.is_none_or(|index| index + 1 != tiers.len()) {
            return Err(DataError::MisplacedDefaultTier);
        }
        let tiers = join_code(tiers.iter().map(|tier| self.compile_tier(tier)))?;
        Ok(format!("&[{tiers}]"))
    }

    fn compile_tier(&self, tier: &TierSpec) -> Result<String> {
        let merchant = tier
            .merchant
            .as_deref()
            .map(|text| compile_choice::<Merchant>(text, Merchant::CHOICES));
        let merchant = compile_option(merchant.transpose().with_key("merchant")?);
        let max_amount = match &tier.up_to {
            Some(value) => compile_amount(value).with_key("up_to")?,
            None => UNLIMITED_CODE.to_owned(),
        };
        let charge = tier.value.as_deref().map(compile_charge).transpose()?;
        let charge = self.compile_sourced_value(charge, &tier.from, &tier.note)?;
        Ok(format!(
            "Tier {{ merchant: {merchant}, max_amount: {max_amount}, charge: {charge} }}"
        ))
    }

    fn compile_differences(&self, differences: &[DifferenceSpec]) -> Result<String> {
        let items = join_code(differences.iter().map(|difference| {
            require_source(&difference.from)?;
            self.compile_provenance(&difference.from, &difference.note)
        }))?;
        Ok(format!("&[{items}]"))
    }

    /// `value` is an expression, or `None` if the value is unknown.
    fn compile_sourced_value(
        &self,
        value: Option<String>,
        source_keys: &[String],
        note: &str,
    ) -> Result<String> {
        if value
            .as_deref()
            .is_some_and(|code| code != NOT_APPLICABLE_CODE)
        {
            require_source(source_keys)?;
        }
        let value = compile_option(value);
        let provenance = self.compile_provenance(source_keys, note)?;
        Ok(format!(
            "SourcedValue {{ value: {value}, provenance: {provenance} }}"
        ))
    }

    fn compile_provenance(&self, source_keys: &[String], note: &str) -> Result<String> {
        let sources = join_code(source_keys.iter().map(|key| {
            self.find_source_index(key)
                .map(|index| format!("&SOURCES[{index}]"))
        }))?;
        Ok(format!(
            "Provenance {{ sources: &[{sources}], note: {note:?} }}"
        ))
    }

    fn find_source_index(&self, key: &str) -> Result<usize> {
        self.source_keys
            .iter()
            .position(|source_key| source_key == key)
            .ok_or_else(|| DataError::UnknownSource {
                key: key.to_owned(),
            })
    }

    fn compile_holidays(&self, holidays: &HolidaysSpec) -> Result<String> {
        require_source(&holidays.from)?;
        for key in &holidays.from {
            self.find_source_index(key)?;
        }
        let mut years = BTreeSet::new();
        let mut days = Vec::new();
        for (key, name) in &holidays.days {
            let date = parse_partial_date(key)?;
            if date.to_string() != *key {
                return Err(DataError::PartialHolidayDate);
            }
            years.insert(date.year());
            days.push(format!(
                "(date({}, {}, {}), {name:?})",
                date.year(),
                date.month(),
                date.day()
            ));
        }
        Ok(format!(
            "pub(crate) static HOLIDAYS: &[(Date, &str)] = &[{}];\n\
             pub(crate) static HOLIDAY_YEARS: &[i16] = &{:?};\n",
            days.join(",\n"),
            Vec::from_iter(years)
        ))
    }
}

fn require_source(source_keys: &[String]) -> Result<()> {
    if source_keys.is_empty() {
        Err(DataError::MissingSource)
    } else {
        Ok(())
    }
}

/// Joins expressions with commas, or returns the first error.
fn join_code(items: impl Iterator<Item = Result<String>>) -> Result<String> {
    Ok(items.collect::<Result<Vec<_>>>()?.join(",\n"))
}

fn compile_option(code: Option<String>) -> String {
    match code {
        Some(code) => format!("Some({code})"),
        None => "None".to_owned(),
    }
}
