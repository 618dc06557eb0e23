//! Reads typed values from validated [`Settings`].

use kit_model::Settings;

use crate::amount::parse_amount;
use crate::calendar::WibTimestamp;
use crate::comparison::parse_compared_rails;
use crate::params::{AMOUNT, COMPARE, MERCHANT, PURPOSE, SENT_AT, SORT};
use crate::payment::Payment;
use crate::rail::Rail;
use crate::sort_order::SortOrder;

pub fn read_payment(settings: &Settings) -> Payment {
    Payment {
        amount: parse_amount(settings.get_text(&AMOUNT)).expect("amount is validated"),
        sent_at: WibTimestamp::parse(settings.get_text(&SENT_AT)).expect("at is validated"),
        purpose: settings.get_choice(&PURPOSE),
        merchant: settings.get_choice(&MERCHANT),
    }
}

pub fn read_sort_order(settings: &Settings) -> SortOrder {
    SortOrder::parse(settings.get_text(&SORT)).expect("sort is validated")
}

pub fn read_compared_rails(settings: &Settings) -> Vec<&'static Rail> {
    parse_compared_rails(settings.get_text(&COMPARE)).expect("compare is validated")
}
