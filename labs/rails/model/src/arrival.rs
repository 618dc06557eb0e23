//! Computes when a payment reaches the payee.

use jiff::civil::{Time, time};
use kit_model::Nanos;
use kit_model::format::format_wait;

use crate::calendar::{
    WibTimestamp, find_closure_reason, find_next_business_day, format_date, format_time_of_day,
    has_holiday_data, roll_to_business_day,
};
use crate::format::format_delay;
use crate::rail::{BusinessHours, Delay, Hours, Rail};

const END_OF_DAY: Time = time(23, 59, 59, 0);

/// When a payment reaches the payee over one rail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrival {
    /// When the payee's bank has the funds. It is the upper bound if the sources give a range.
    pub settles_at: WibTimestamp,
    /// `settles_at` plus the banks' posting delay.
    pub credited_by: WibTimestamp,
    /// Whether the payment waits for a window, a business day or a merchant's settlement.
    pub is_deferred: bool,
    /// Whether it counts business days in a year whose holidays are unknown.
    pub is_uncertain: bool,
    /// `in 25 s`, `Mon 11 Jan, 08:00` or `by Tue 12 Jan`.
    pub time_label: String,
    /// A message that says what determines `settles_at`.
    pub explanation: String,
}

impl Arrival {
    /// The arrival of a payment over `rail`, or `None` if its hours or payout delay are unknown.
    pub fn from_rail(rail: &Rail, sent_at: WibTimestamp) -> Option<Self> {
        match (rail.hours.value?, rail.get_payout_delay().value?) {
            (Hours::Business(hours), _) => Some(Self::from_business_hours(sent_at, hours)),
            (Hours::Always, Delay::Elapsed { max, .. }) => Some(Self::from_duration(sent_at, max)),
            (Hours::Always, Delay::BusinessDays { min, max }) => {
                Some(Self::from_business_days(sent_at, min, max))
            }
            (Hours::Always, Delay::NotApplicable) => None,
        }
    }

    fn from_duration(sent_at: WibTimestamp, duration: Nanos) -> Self {
        Self {
            settles_at: sent_at + duration,
            credited_by: sent_at + duration,
            is_deferred: false,
            is_uncertain: false,
            time_label: format!("in {}", format_wait(duration)),
            explanation: "It never closes.".to_owned(),
        }
    }

    fn from_business_days(sent_at: WibTimestamp, min: u64, max: u64) -> Self {
        let date = (0..max).fold(sent_at.get_date(), |date, _| find_next_business_day(date));
        let date = roll_to_business_day(date);
        let settles_at = WibTimestamp::new(date, END_OF_DAY);
        let delay = format_delay(Delay::BusinessDays { min, max });
        Self {
            settles_at,
            credited_by: settles_at,
            is_deferred: true,
            is_uncertain: is_outside_holiday_data(sent_at, settles_at),
            time_label: format!("by {}", format_date(date)),
            explanation: format!("Paid out at {delay}, in business days."),
        }
    }

    fn from_business_hours(sent_at: WibTimestamp, hours: BusinessHours) -> Self {
        let is_past_cutoff = sent_at.get_time_of_day() > hours.closes_at;
        let date = if is_past_cutoff {
            find_next_business_day(sent_at.get_date())
        } else {
            roll_to_business_day(sent_at.get_date())
        };
        let accepted_at = sent_at.max(WibTimestamp::new(date, hours.opens_at));
        // A batch that settles exactly at `accepted_at` is already closed.
        let settles_at = hours
            .windows
            .iter()
            .map(|window| WibTimestamp::new(date, *window))
            .find(|window| *window > accepted_at)
            .unwrap_or(accepted_at);
        let cause = match find_closure_reason(sent_at.get_date()) {
            Some(reason) => format!("Closed for {reason}"),
            None if is_past_cutoff => {
                format!("Past the {} cut-off", format_time_of_day(hours.closes_at))
            }
            None if accepted_at > sent_at => {
                format!("It opens at {}", format_time_of_day(hours.opens_at))
            }
            None if settles_at > sent_at => "It joins the next batch".to_owned(),
            None => "It settles at once".to_owned(),
        };
        let explanation = format!("{cause}. {}", format_posting_delay(hours.posting_delay));
        Self {
            settles_at,
            credited_by: settles_at + hours.posting_delay,
            is_deferred: settles_at > sent_at,
            is_uncertain: is_outside_holiday_data(sent_at, settles_at),
            time_label: settles_at.format_label(),
            explanation: explanation.trim_end().to_owned(),
        }
    }

    pub(crate) fn get_posting_delay(&self) -> Nanos {
        self.credited_by.abs_diff(self.settles_at)
    }
}

/// A message with a trailing space. It is empty if `delay` is zero.
pub(crate) fn format_posting_delay(delay: Nanos) -> String {
    if delay.is_zero() {
        String::new()
    } else {
        format!("Banks may add {}. ", format_wait(delay))
    }
}

fn is_outside_holiday_data(sent_at: WibTimestamp, settles_at: WibTimestamp) -> bool {
    !has_holiday_data(sent_at.get_date()) || !has_holiday_data(settles_at.get_date())
}
