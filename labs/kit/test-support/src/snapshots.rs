use std::fmt::Debug;

use kit_model::{Lab, Settings};

/// Compares the report of the defaults and of each preset with the calling crate's
/// `tests/snapshots/NAME.snap`. `INSTA_UPDATE=always` rewrites those files.
#[macro_export]
macro_rules! assert_preset_snapshots {
    ($lab:expr, $create_report:expr) => {
        $crate::assert_preset_snapshots_in(
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots"),
            $lab,
            $create_report,
        )
    };
}

/// The implementation of [`assert_preset_snapshots!`].
pub fn assert_preset_snapshots_in<E: Debug>(
    directory: &str,
    lab: &'static Lab,
    create_report: fn(Settings, Option<&str>) -> Result<String, E>,
) {
    let presets = lab
        .presets
        .iter()
        .map(|preset| (preset.name, Settings::from_preset(lab, preset)));
    for (name, settings) in [("defaults", Settings::new(lab))]
        .into_iter()
        .chain(presets)
    {
        insta::with_settings!(
            { snapshot_path => directory, prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!(name, create_report(settings, None).unwrap()) }
        );
    }
}
