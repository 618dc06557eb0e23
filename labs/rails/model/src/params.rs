//! The lab's parameters.

use kit_model::{Param, ParamKind};

use crate::amount::{AmountError, parse_amount};
use crate::calendar::WibTimestamp;
use crate::column::Column;
use crate::comparison::parse_compared_rails;
use crate::data::RAIL_CHOICES;
use crate::enums::{Family, Merchant, Purpose};
use crate::sort_order::SortOrder;

/// In the order of the guide's table.
pub static ALL: &[&Param] = &[
    &AMOUNT, &SENT_AT, &PURPOSE, &MERCHANT, &SORT, &FIND, &FAMILY, &NEEDS, &COLUMNS, &OPEN,
    &COMPARE,
];

kit_model::choices! {
    /// A filter in the `needs` parameter.
    pub enum Requirement {
        AlwaysOpen = "always": "Open 24/7",
        Refundable = "refundable": "Refundable",
    }
}

pub static AMOUNT: Param = Param {
    name: "amount",
    label: "Amount",
    help: "Rupiah, as people type it: 250000000, Rp 250.000.000, 250jt or 1,5 juta.",
    default: "Rp 5,000,000",
    kind: ParamKind::Text {
        get_expected: |text| {
            parse_amount(text)
                .err()
                .unwrap_or(AmountError::Malformed)
                .get_expectation()
        },
        is_valid: |text| parse_amount(text).is_ok(),
    },
};

pub static SENT_AT: Param = Param {
    name: "at",
    label: "Sent at (WIB)",
    help: "When the payment is sent. It is in WIB unless it ends with an offset.",
    default: "2027-01-11T10:15",
    kind: ParamKind::Text {
        get_expected: |_| "a time like 2027-01-08T17:00, from 2000 to 2099",
        is_valid: |text| WibTimestamp::parse(text).is_some(),
    },
};

pub static PURPOSE: Param = Param {
    name: "purpose",
    label: "Purpose",
    help: "A transfer goes to a bank account. A checkout pays a merchant.",
    default: "transfer",
    kind: ParamKind::Choice(Purpose::CHOICES),
};

pub static MERCHANT: Param = Param {
    name: "merchant",
    label: "Merchant",
    help: "The merchant's class, which sets the QRIS and GPN rates.",
    default: "regular",
    kind: ParamKind::Choice(Merchant::CHOICES),
};

pub static SORT: Param = Param {
    name: "sort",
    label: "Sort",
    help: "Up to three columns, or name. A minus reverses one: fee,-max.",
    default: "credit",
    kind: ParamKind::Text {
        get_expected: |_| "up to three different columns, like credit,-fee",
        is_valid: |text| SortOrder::parse(text).is_some(),
    },
};

pub static FIND: Param = Param {
    name: "find",
    label: "Find",
    help: "Shows only the rails that mention all of these words.",
    default: "",
    kind: ParamKind::Text {
        get_expected: |_| "at most 200 bytes long",
        is_valid: |text| text.len() <= 200,
    },
};

pub static FAMILY: Param = Param {
    name: "family",
    label: "Families",
    help: "The families to show.",
    default: "all",
    kind: ParamKind::Flags(Family::CHOICES),
};

pub static NEEDS: Param = Param {
    name: "needs",
    label: "Only",
    help: "Shows only the rails that never close, or that can refund.",
    default: "none",
    kind: ParamKind::Flags(Requirement::CHOICES),
};

pub static COLUMNS: Param = Param {
    name: "columns",
    label: "Columns",
    help: "The columns to show beside the name.",
    default: "all",
    kind: ParamKind::Flags(Column::CHOICES.split_at(Column::OPTIONAL.len()).0),
};

pub static OPEN: Param = Param {
    name: "open",
    label: "Open rows",
    help: "The rails whose detail and sources are shown.",
    default: "none",
    kind: ParamKind::Flags(RAIL_CHOICES),
};

pub static COMPARE: Param = Param {
    name: "compare",
    label: "Compare",
    help: "Two or three rails to set side by side: skn,rtgs.",
    default: "",
    kind: ParamKind::Text {
        get_expected: |_| "up to three different rails, like skn,rtgs",
        is_valid: |text| parse_compared_rails(text).is_some(),
    },
};
