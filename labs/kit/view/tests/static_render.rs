//! Renders a minimal lab to static HTML, through the same API as a real lab.

use kit_model::{Lab, Param, ParamKind, Preset, SEED, Settings, Suggestion};
use kit_view::{
    Axis, Button, Chart, ColorRole, Disclosure, DisplayMode, LabShell, LabView, ParamGroup,
    PresetPicker, StatusPanel, SuggestionButton, Swatch, create_row, draw_chart,
    render_static_html, use_host,
};
use leptos::prelude::*;

static LOAD: Param = Param {
    name: "load",
    label: "Load",
    help: "",
    default: "2",
    kind: ParamKind::new_integer("rps", "0", "9").with_slider("0", "9", "1"),
};
static LAB: Lab = Lab {
    name: "demo",
    title: "Demo <lab>",
    question: "",
    tagline: "",
    tags: &[],
    params: &[&LOAD, &SEED],
    presets: &[Preset {
        name: "peak",
        label: "Peak",
        description: "Overload.",
        values: &[("load", "8")],
    }],
};
static VIEW: LabView = LabView {
    lab: &LAB,
    render: || view! { <DemoLab /> }.into_any(),
    poster_preset: None,
};

#[component]
fn DemoLab() -> impl IntoView {
    let host = use_host();
    let load = Memo::new(move |_| host.get_settings().read().get_integer(&LOAD));
    let is_overloaded = move || load.get() > 5;
    let suggestion = move || Suggestion {
        label: "Shed load".into(),
        is_fix: is_overloaded(),
        changes: Vec::new(),
        details: (),
    };
    let drawing = move || {
        let axis = Axis::from_range(0.0..10.0);
        draw_chart(&axis, &axis, |plot| {
            plot.draw_bar([(0.0, 0.0), (load.get() as f64, 10.0)], ColorRole::Active);
        })
    };
    let details = move || {
        view! {
            <PresetPicker />
            <Chart
                title="Load"
                legend=vec![(Swatch::Area(ColorRole::Active), "load")]
                drawing
                rows=move || vec![create_row(["Load"]), create_row([load.get().to_string()])]
            />
            <Disclosure summary="More settings">
                <ParamGroup title="Traffic" params=[&LOAD, &SEED] />
            </Disclosure>
        }
    };
    view! {
        <LabShell details>
            <StatusPanel message=move || format!("Load is {}.", load.get()) is_failure=is_overloaded>
                <SuggestionButton suggestion on_apply=move |suggestion| host.set_params(&suggestion.changes) />
                <Button is_enabled=false on_click=move || host.reset_settings()>
                    "Undo"
                </Button>
            </StatusPanel>
        </LabShell>
    }
}

fn render_peak_preset(display_mode: DisplayMode) -> String {
    let settings = Settings::from_preset(&LAB, &LAB.presets[0]);
    render_static_html(VIEW, settings, display_mode, "/labs/demo/")
}

#[test]
fn render_static_html_reflects_the_settings() {
    let html = render_peak_preset(DisplayMode::Full);
    for expected in [
        "lab demo is-static",
        "Demo &lt;lab&gt;",
        r#"href="/labs/demo/?preset=peak""#,
        "status-message is-failure",
        "Load is 8.",
        "primary is-fix",
        r#"aria-disabled="true""#,
        r#"aria-pressed="true""#,
        r#"d="M0 0H8000V10000H0z""#,
        r#"<th scope="row">8"#,
        r#"value="8""#,
    ] {
        assert!(html.contains(expected), "{expected} is missing from {html}");
    }
}

#[test]
fn render_static_html_omits_details_in_compact_mode() {
    let html = render_peak_preset(DisplayMode::Compact);
    assert!(html.contains("Load is 8."));
    assert!(
        !html.contains("More settings") && !html.contains("Share"),
        "{html}"
    );
}
