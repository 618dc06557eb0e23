//! The table's columns: the text that each displays for a rail, and the value that it sorts by.

use crate::amount::Rupiah;
use crate::data::RAILS;
use crate::enums::Remedy;
use crate::format::{
    format_charge, format_delay, format_hours, format_limit, format_recourse,
    format_tier_conditions,
};
use crate::payment::Payment;
use crate::rail::{Charge, Delay, Hours, Provenance, Rail, Recourse, SourcedValue};

kit_model::choices! {
    /// `Name` is last because it is always displayed, and so has no flag in `columns`.
    pub enum Column {
        Credit = "credit": "Time to credit",
        Fee = "fee": "Fee",
        Max = "max": "Maximum",
        Min = "min": "Minimum",
        Hours = "hours": "Hours",
        Family = "family": "Family",
        Ack = "ack": "Time to acknowledge",
        Settlement = "settlement": "Merchant settlement",
        Idempotency = "idempotency": "Idempotency",
        Refund = "refund": "Refund path",
        Disputes = "disputes": "Disputes",
        Name = "name": "Rail",
    }
}

/// The bounds of a cell's value, which is ordered by `high` and then by `low`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortValue {
    pub high: u64,
    pub low: u64,
}

impl SortValue {
    fn from_scalar(value: u64) -> Self {
        Self {
            high: value,
            low: 0,
        }
    }
}

/// One property of one rail, formatted for the table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub text: String,
    /// `None` if the value is unknown or does not apply. Such a cell sorts last.
    pub sort_value: Option<SortValue>,
    pub provenance: Provenance,
}

/// One entry in a rail's expanded row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DetailItem {
    pub heading: String,
    /// Its text is empty for a difference from the cheatsheet.
    pub cell: Cell,
}

impl Cell {
    fn from_sourced_value<T: Copy>(
        sourced: SourcedValue<T>,
        format_value: impl Fn(T) -> String,
        get_sort_value: impl Fn(T) -> Option<SortValue>,
    ) -> Self {
        Self {
            text: sourced
                .value
                .map_or_else(|| "Unknown".to_owned(), format_value),
            sort_value: sourced.value.and_then(get_sort_value),
            provenance: sourced.provenance,
        }
    }

    fn from_rank(text: &str, rank: usize) -> Self {
        Self {
            text: text.to_owned(),
            sort_value: Some(SortValue::from_scalar(rank as u64)),
            provenance: Provenance::default(),
        }
    }

    fn from_delay(delay: SourcedValue<Delay>) -> Self {
        Self::from_sourced_value(delay, format_delay, |delay| {
            let (min, max) = delay.to_duration_range()?.into_inner();
            Some(SortValue {
                high: max.0,
                low: min.0,
            })
        })
    }

    fn from_limit(limit: SourcedValue<Rupiah>) -> Self {
        Self::from_sourced_value(limit, format_limit, |limit| {
            Some(SortValue::from_scalar(limit.0))
        })
    }

    fn from_hours(hours: SourcedValue<Hours>) -> Self {
        Self::from_sourced_value(hours, format_hours, |hours| {
            let open_secs = match hours {
                Hours::Always => u64::MAX,
                Hours::Business(hours) => hours
                    .closes_at
                    .duration_since(hours.opens_at)
                    .as_secs()
                    .unsigned_abs(),
            };
            Some(SortValue::from_scalar(open_secs))
        })
    }

    /// Every deadline sorts after every [`Remedy`].
    fn from_recourse(recourse: SourcedValue<Recourse>) -> Self {
        Self::from_sourced_value(recourse, format_recourse, |recourse| {
            Some(match recourse {
                Recourse::Other(remedy) => SortValue::from_scalar(remedy as u64),
                Recourse::WithinDays { min, max } => SortValue {
                    high: Remedy::ALL.len() as u64 + max,
                    low: min,
                },
            })
        })
    }

    fn from_charge(charge: SourcedValue<Charge>, amount: Rupiah) -> Self {
        Self::from_sourced_value(charge, format_charge, |charge| {
            Some(SortValue {
                high: charge.high.compute_scaled_fee(amount),
                low: charge.low.compute_scaled_fee(amount),
            })
        })
    }

    /// `text`, with a suffix if the value is unverified.
    pub fn to_plain_text(&self) -> String {
        format!("{}{}", self.text, self.provenance.get_suffix())
    }
}

impl Column {
    /// The columns that can be hidden.
    pub const OPTIONAL: &[Self] = Self::ALL.split_at(Self::Name as usize).0;

    /// `payment` selects the fee's tier, and makes flat fees and percentages comparable.
    pub fn create_cell(self, rail: &Rail, payment: Payment) -> Cell {
        match self {
            Self::Name => {
                let name = rail.name.to_ascii_lowercase();
                let rank = RAILS
                    .iter()
                    .filter(|other| other.name.to_ascii_lowercase() < name)
                    .count();
                Cell::from_rank(rail.name, rank)
            }
            Self::Family => Cell::from_rank(rail.family.get_label(), rail.family.into()),
            Self::Min => Cell::from_limit(rail.min),
            Self::Max => Cell::from_limit(rail.max),
            Self::Fee => {
                let charge = rail.find_charge(payment.amount, payment.merchant);
                let mut cell = Cell::from_charge(charge, payment.amount);
                let tier = rail.find_tier(payment.amount, payment.merchant);
                if let Some(conditions) = tier.and_then(format_tier_conditions) {
                    cell.text += &format!(" ({conditions})");
                }
                cell
            }
            Self::Hours => Cell::from_hours(rail.hours),
            Self::Ack => Cell::from_delay(rail.ack),
            Self::Credit => Cell::from_delay(rail.credit),
            Self::Settlement => Cell::from_delay(rail.settlement),
            Self::Idempotency => Cell::from_sourced_value(
                rail.idempotency,
                |idempotency| idempotency.get_label().to_owned(),
                |idempotency| Some(SortValue::from_scalar(idempotency as u64)),
            ),
            Self::Refund => Cell::from_recourse(rail.refund),
            Self::Disputes => Cell::from_recourse(rail.disputes),
        }
    }
}

/// `rail`'s differences from the cheatsheet, and then its properties, with one item per fee tier.
/// `payment` affects only the cells' sort values.
pub fn list_detail_items(rail: &Rail, payment: Payment) -> Vec<DetailItem> {
    let mut items = Vec::new();
    for &provenance in rail.differences {
        items.push(DetailItem {
            heading: "The cheatsheet differs".to_owned(),
            cell: Cell {
                provenance,
                ..Cell::default()
            },
        });
    }
    for column in Column::OPTIONAL {
        match column {
            Column::Family => {}
            Column::Fee => items.extend(rail.fee.iter().map(|tier| DetailItem {
                heading: match format_tier_conditions(tier) {
                    Some(conditions) => format!("Fee: {conditions}"),
                    None => "Fee".to_owned(),
                },
                cell: Cell::from_charge(tier.charge, payment.amount),
            })),
            _ => items.push(DetailItem {
                heading: column.get_label().to_owned(),
                cell: column.create_cell(rail, payment),
            }),
        }
    }
    items
}
