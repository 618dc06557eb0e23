use kit_model::{Param, SEED, Settings};
use kit_view::{Disclosure, ParamControl, ParamGroup, use_host, use_player};
use latency_model::{Algorithm, ArrivalPattern, RetryPolicy, Run, params};
use leptos::prelude::*;

/// The load, and the two parameters of the selected limiter.
#[component]
pub fn MainControls() -> impl IntoView {
    let settings = use_host().get_settings();
    let player = use_player::<Run>();
    let is_window = Memo::new(move |_| {
        settings
            .read()
            .get_choice::<Algorithm>(&params::LIMITER)
            .is_window()
    });
    let is_bucket_hidden = move || is_window.get();
    let is_window_hidden = move || !is_window.get();
    let is_load_disabled =
        move || !is_param_applicable(&params::LOAD, &settings.read()) || player.has_file();
    view! {
        <div class="controls">
            <fieldset disabled=is_load_disabled>
                <ParamControl param=&params::LOAD />
            </fieldset>
            <LimiterControl param=&params::RATE is_hidden=is_bucket_hidden />
            <LimiterControl param=&params::BURST is_hidden=is_bucket_hidden />
            <LimiterControl param=&params::LIMIT is_hidden=is_window_hidden />
            <LimiterControl param=&params::WINDOW is_hidden=is_window_hidden />
        </div>
    }
}

/// A control that is disabled unless the selected limiter uses `param`.
#[component]
fn LimiterControl(param: &'static Param, #[prop(into)] is_hidden: Signal<bool>) -> impl IntoView {
    let settings = use_host().get_settings();
    let is_disabled = move || !is_param_applicable(param, &settings.read());
    view! {
        <fieldset hidden=move || is_hidden.get() disabled=is_disabled>
            <ParamControl param />
        </fieldset>
    }
}

/// The remaining parameters, in collapsed groups.
#[component]
pub fn AdvancedSettings() -> impl IntoView {
    let player = use_player::<Run>();
    // A file replaces the generated traffic.
    let is_traffic_hidden = move || player.has_file();
    let limiter_params = vec![&params::LIMITER, &params::DELAY, &params::PER];
    let traffic_params = vec![
        &params::TRAFFIC,
        &params::PERIOD,
        &params::CROWD_AT,
        &params::CROWD_LOAD,
        &params::CROWD_LENGTH,
        &params::DURATION,
    ];
    let client_params = vec![
        &params::RETRY,
        &params::RETRIES,
        &params::BACKOFF,
        &params::TIMEOUT,
    ];
    let server_params = vec![&params::WORKERS, &params::QUEUE];
    let cost_params = vec![
        &params::WORK,
        &params::TRIP,
        &params::PAYLOAD,
        &params::LEAN_PAYLOAD,
        &params::SERIALISE,
        &params::SPREAD,
    ];
    view! {
        <Disclosure summary="More settings: limiter, traffic, retries, costs">
            <div class="groups">
                <SettingsGroup title="Limiter" members=limiter_params />
                <SettingsGroup title="Traffic" members=traffic_params is_hidden=is_traffic_hidden />
                <SettingsGroup title="Clients" members=client_params />
                <SettingsGroup title="Server" members=server_params />
                <SettingsGroup title="Handler costs (assumptions)" members=cost_params />
                <SettingsGroup title="Run" members=vec![&SEED] />
            </div>
        </Disclosure>
    }
}

#[component]
fn SettingsGroup(
    title: &'static str,
    members: Vec<&'static Param>,
    #[prop(into, default = false.into())] is_hidden: Signal<bool>,
) -> impl IntoView {
    view! {
        <div hidden=move || is_hidden.get()>
            <ParamGroup title params=members is_applicable=is_param_applicable />
        </div>
    }
}

/// Whether `param` has any effect under `settings`.
pub fn is_param_applicable(param: &Param, settings: &Settings) -> bool {
    let algorithm: Algorithm = settings.get_choice(&params::LIMITER);
    let pattern: ArrivalPattern = settings.get_choice(&params::TRAFFIC);
    let retry_policy: RetryPolicy = settings.get_choice(&params::RETRY);
    match param.name {
        "load" => pattern != ArrivalPattern::Manual,
        "period" => pattern == ArrivalPattern::Bursty,
        "crowd_load" | "crowd_length" => !settings.get_secs(&params::CROWD_AT).is_zero(),
        "rate" | "burst" => algorithm.is_bucket(),
        "limit" | "window" => algorithm.is_window(),
        "delay" => algorithm == Algorithm::DelayingBucket,
        "retries" => retry_policy != RetryPolicy::Never,
        "backoff" => matches!(
            retry_policy,
            RetryPolicy::Backoff | RetryPolicy::AfterHeader
        ),
        _ => true,
    }
}
