//! A token bucket as configuration for real limiters. Each target expresses the rate and the
//! capacity differently; where one cannot match the rule, a comment in its snippet says how it
//! differs. A rate is only ever rounded up, so that no exported limit is stricter than the rule.

use kit_model::{Decimal, Nanos, SECOND};
use serde::Serialize;

use crate::choices::{Algorithm, LimitScope};
use crate::limiter::Rule;

const MIN_ENVOY_INTERVAL_MS: u64 = 50;
const MAX_ENVOY_INTERVAL_MS: u64 = 1_000;
const BILLIONTHS_PER_THOUSANDTH: u64 = Decimal::SCALE / 1_000;
/// One token per millisecond, in billionths of a token per second.
const ONE_TOKEN_PER_MS: u64 = 1_000 * Decimal::SCALE;

/// The configuration text for each target.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Snippets {
    pub nginx: String,
    pub envoy: String,
    pub go: String,
    pub governor: String,
}

/// Returns `None` unless `rule` is a bucket with a positive rate and capacity, because the targets
/// accept nothing else.
pub fn create_snippets(rule: &Rule, scope: LimitScope) -> Option<Snippets> {
    let is_exportable = rule.algorithm.is_bucket() && rule.burst > 0 && rule.rate.billionths > 0;
    is_exportable.then(|| Snippets {
        nginx: format_nginx(rule, scope),
        envoy: format_envoy(rule, scope),
        go: format_go(rule, scope),
        governor: format_governor(rule, scope),
    })
}

/// How many simultaneous requests pass without delay, or `None` if `rule` never delays one.
fn get_undelayed_count(rule: &Rule) -> Option<u64> {
    let undelayed_count = rule.delay_threshold + 1;
    (rule.algorithm == Algorithm::DelayingBucket && undelayed_count < rule.burst)
        .then_some(undelayed_count)
}

/// The comment for a target that cannot delay requests. Empty if `rule` delays none either.
fn format_no_delay_comment(rule: &Rule, comment_prefix: &str) -> String {
    if get_undelayed_count(rule).is_some() {
        format!("{comment_prefix} This refuses the same requests, but delays none.\n")
    } else {
        String::new()
    }
}

fn format_nginx(rule: &Rule, scope: LimitScope) -> String {
    // nginx truncates a rate to thousandths of a request per second.
    let rate_per_minute =
        (rule.rate.billionths.div_ceil(BILLIONTHS_PER_THOUSANDTH) * 60).div_ceil(1_000);
    let effective_rate =
        Decimal::from_billionths(rate_per_minute * 1_000 / 60 * BILLIONTHS_PER_THOUSANDTH);
    let rate = if effective_rate.is_integer() {
        format!("{effective_rate}r/s")
    } else {
        format!("{rate_per_minute}r/m")
    };
    let rounding_comment = if effective_rate == rule.rate {
        String::new()
    } else {
        format!(
            "# nginx cannot keep {} a second, so this is rounded up to {effective_rate}.\n",
            rule.rate
        )
    };
    let delay_option = match get_undelayed_count(rule) {
        None => " nodelay".to_owned(),
        Some(1) => String::new(),
        Some(undelayed_count) => format!(" delay={}", undelayed_count - 1),
    };
    let burst_options = if rule.burst > 1 {
        format!(" burst={}{delay_option}", rule.burst - 1)
    } else {
        String::new()
    };
    let (key, key_comment) = match scope {
        LimitScope::All => ("all", "A constant key makes one bucket."),
        LimitScope::Client => (
            "$binary_remote_addr",
            "Behind a proxy, set up real_ip, or all clients are one.",
        ),
    };
    format!(
        "# In http. {key_comment}\n\
         {rounding_comment}limit_req_zone {key} zone=api:10m rate={rate};\n\n\
         # In a location. One that answers with return is never limited.\n\
         # nginx admits burst + 1 at once, and rejects burst=0.\n\
         limit_req zone=api{burst_options};\n\
         limit_req_status 429;\n"
    )
}

/// A rate as Envoy expresses it.
struct EnvoyFill {
    tokens: u64,
    interval_ms: u64,
    is_exact: bool,
}

/// Chooses the shortest interval that gives `rate` exactly, because older versions of Envoy add
/// each interval's tokens all at once.
fn compute_envoy_fill(rate: Decimal) -> EnvoyFill {
    for interval_ms in MIN_ENVOY_INTERVAL_MS..=MAX_ENVOY_INTERVAL_MS {
        let remainder = rate.billionths % ONE_TOKEN_PER_MS * interval_ms;
        if remainder.is_multiple_of(ONE_TOKEN_PER_MS) {
            let tokens =
                rate.billionths / ONE_TOKEN_PER_MS * interval_ms + remainder / ONE_TOKEN_PER_MS;
            return EnvoyFill {
                tokens,
                interval_ms,
                is_exact: true,
            };
        }
    }
    let tokens = rate.billionths.div_ceil(Decimal::SCALE);
    let dividend = u128::from(tokens) * u128::from(ONE_TOKEN_PER_MS);
    let divisor = u128::from(rate.billionths);
    EnvoyFill {
        tokens,
        interval_ms: (dividend / divisor) as u64,
        is_exact: dividend.is_multiple_of(divisor),
    }
}

fn format_envoy(rule: &Rule, scope: LimitScope) -> String {
    let fill = compute_envoy_fill(rule.rate);
    let bucket = format!(
        "token_bucket: {{ max_tokens: {}, tokens_per_fill: {}, fill_interval: {}s }}\n",
        rule.burst,
        fill.tokens,
        Nanos::from_millis(fill.interval_ms).to_decimal_secs(),
    );
    let client_descriptors = match scope {
        LimitScope::All => String::new(),
        LimitScope::Client => format!(
            "    # Needs a version with dynamic descriptors, and use_remote_address.\n    \
             rate_limits: [{{ actions: [{{ remote_address: {{}} }}] }}]\n    \
             descriptors:\n      - entries: [{{ key: remote_address }}]\n        {bucket}    \
             # By default it keeps 20 clients, and each also drains the shared bucket.\n    \
             max_dynamic_descriptors: 100000\n    \
             always_consume_default_token_bucket: false\n"
        ),
    };
    let rounding_comment = if fill.is_exact {
        ""
    } else {
        "# The interval is rounded down to a whole millisecond.\n"
    };
    let delay_comment = format_no_delay_comment(rule, "#");
    format!(
        "# In http_filters, before the router. Each Envoy process has its own bucket.\n\
         {rounding_comment}{delay_comment}\
         - name: envoy.filters.http.local_ratelimit\n  typed_config:\n    \
         \"@type\": type.googleapis.com/\
         envoy.extensions.filters.http.local_ratelimit.v3.LocalRateLimit\n    \
         stat_prefix: api\n    {bucket}{client_descriptors}    \
         # Both default to 0%, which limits nothing.\n    \
         filter_enabled: \
         {{ runtime_key: api_limit_enabled, default_value: {{ numerator: 100 }} }}\n    \
         filter_enforced: \
         {{ runtime_key: api_limit_enforced, default_value: {{ numerator: 100 }} }}\n"
    )
}

fn format_go(rule: &Rule, scope: LimitScope) -> String {
    let constructor = format!("rate.NewLimiter({}, {})", rule.rate, rule.burst);
    let code = match scope {
        LimitScope::All => format!(
            "var limiter = {constructor}\n\n\
             func admit() bool {{\n\treturn limiter.Allow()\n}}\n"
        ),
        LimitScope::Client => format!(
            "var limiters sync.Map // Delete idle clients, or it grows for ever.\n\n\
             func admit(client string) bool {{\n\
             \tlimiter, _ := limiters.LoadOrStore(client, {constructor})\n\
             \treturn limiter.(*rate.Limiter).Allow()\n}}\n"
        ),
    };
    let delay_comment = format_no_delay_comment(rule, "//");
    format!(
        "// golang.org/x/time/rate. Wait would queue without bound, so use Allow.\n\
         {delay_comment}{code}"
    )
}

fn format_governor(rule: &Rule, scope: LimitScope) -> String {
    let delay_comment = format_no_delay_comment(rule, "//");
    let period_ns = SECOND.0 * Decimal::SCALE / rule.rate.billionths;
    let burst = rule.burst;
    let usage = match scope {
        LimitScope::All => {
            "let limiter = RateLimiter::direct(quota);\n\
             let admitted = limiter.check().is_ok();\n"
        }
        LimitScope::Client => {
            "let limiter = RateLimiter::keyed(quota); // Call retain_recent now and then.\n\
             let admitted = limiter.check_key(&client).is_ok();\n"
        }
    };
    format!(
        "// governor 0.8 or later. Quota::per_second would set the burst as well,\n\
         // and in tower-governor it means seconds for each request.\n{delay_comment}\
         let quota = Quota::with_period(Duration::from_nanos({period_ns})).unwrap()\n    \
         .allow_burst(NonZeroU32::new({burst}).unwrap());\n{usage}"
    )
}
