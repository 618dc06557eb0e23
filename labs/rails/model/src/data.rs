//! The statics that the build script generates from `content/rails.toml`.

use jiff::civil::{Date, date, time};
use kit_model::{Choice, Nanos};

use crate::amount::Rupiah;
use crate::enums::{Confidence, Family, Idempotency, Merchant, Purpose, Remedy};
use crate::rail::{
    BusinessHours, Charge, Delay, Hours, Price, Provenance, Rail, Recourse, Source, SourcedValue,
    Tier,
};

include!(concat!(env!("OUT_DIR"), "/data.rs"));
