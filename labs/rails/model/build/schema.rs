//! The structure of the data file. Unknown keys are rejected, because a misspelt `value` would
//! otherwise make that value unknown.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::value::Datetime;
use toml::{Table, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DataFile {
    pub compiled: Datetime,
    pub sources: BTreeMap<String, SourceSpec>,
    pub holidays: HolidaysSpec,
    /// Each is deserialized as a [`RailSpec`] separately, so that an error can name its rail.
    #[serde(rename = "rail")]
    pub rails: Vec<Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceSpec {
    pub name: String,
    pub confidence: String,
    pub date: Option<String>,
    #[serde(default)]
    pub url: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HolidaysSpec {
    #[serde(default)]
    pub from: Vec<String>,
    /// Names by date.
    pub days: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RailSpec {
    pub id: String,
    pub name: String,
    pub about: String,
    pub family: String,
    pub purpose: String,
    pub min: ValueSpec<Value>,
    /// An integer, or `"none"`.
    pub max: ValueSpec<Value>,
    pub fee: Vec<TierSpec>,
    pub hours: HoursSpec,
    pub ack: ValueSpec<String>,
    pub credit: ValueSpec<String>,
    pub settlement: ValueSpec<String>,
    pub idempotency: ValueSpec<String>,
    pub refund: ValueSpec<String>,
    pub disputes: ValueSpec<String>,
    #[serde(default)]
    pub differences: Vec<DifferenceSpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ValueSpec<T> {
    pub value: Option<T>,
    #[serde(default)]
    pub from: Vec<String>,
    #[serde(default)]
    pub note: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TierSpec {
    pub merchant: Option<String>,
    pub up_to: Option<Value>,
    pub value: Option<String>,
    #[serde(default)]
    pub from: Vec<String>,
    #[serde(default)]
    pub note: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HoursSpec {
    pub value: Option<String>,
    pub windows: Option<Vec<String>>,
    pub posting: Option<String>,
    #[serde(default)]
    pub from: Vec<String>,
    #[serde(default)]
    pub note: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DifferenceSpec {
    pub note: String,
    #[serde(default)]
    pub from: Vec<String>,
}
