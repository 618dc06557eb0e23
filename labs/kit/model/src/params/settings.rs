use serde::{Serialize, Serializer};

use super::choice::ChoiceEnum;
use super::error::ParamError;
use super::flag_set::FlagSet;
use super::lab::{Lab, Preset};
use super::param::{Param, ParamKind};
use super::standard::{ACTIONS_PARAM_NAME, PRESET_PARAM_NAME, UNTIL};
use crate::{Decimal, Nanos};

/// A validated value for each of a lab's parameters.
///
/// The typed getters panic if `param` is of another kind. No user input can cause that.
#[derive(Clone, Debug)]
pub struct Settings {
    lab: &'static Lab,
    preset: Option<&'static Preset>,
    /// In the order of `lab.params`.
    values: Vec<String>,
}

impl Settings {
    /// Every parameter has its default value.
    pub fn new(lab: &'static Lab) -> Self {
        let values = lab
            .params
            .iter()
            .map(|param| param.default.to_owned())
            .collect();
        Self {
            lab,
            preset: None,
            values,
        }
    }

    pub fn from_preset(lab: &'static Lab, preset: &Preset) -> Self {
        Self::parse_lenient(lab, &[(PRESET_PARAM_NAME, preset.name)]).0
    }

    /// Applies the defaults, then the preset named in `pairs`, then the other pairs. An invalid
    /// pair is skipped, and its error is returned.
    pub fn parse_lenient(lab: &'static Lab, pairs: &[(&str, &str)]) -> (Self, Vec<ParamError>) {
        let mut settings = Self::new(lab);
        let mut errors = Vec::new();
        if let Some((_, name)) = pairs
            .iter()
            .rfind(|(name, value)| *name == PRESET_PARAM_NAME && !value.is_empty())
        {
            match find_preset(lab, name) {
                Ok(preset) => settings.preset = Some(preset),
                Err(error) => errors.push(error),
            }
        }
        let preset_pairs = settings.preset.map_or(&[][..], |preset| preset.values);
        for (name, value) in preset_pairs.iter().chain(pairs) {
            if *name != PRESET_PARAM_NAME {
                errors.extend(settings.set_value(name, value).err());
            }
        }
        (settings, errors)
    }

    /// Like [`Self::parse_lenient`], but fails on the first invalid pair.
    pub fn parse(lab: &'static Lab, pairs: &[(&str, &str)]) -> Result<Self, ParamError> {
        let (settings, errors) = Self::parse_lenient(lab, pairs);
        errors.into_iter().next().map_or(Ok(settings), Err)
    }

    pub fn set_value(&mut self, name: &str, text: &str) -> Result<(), ParamError> {
        let index = self
            .find_index(name)
            .ok_or_else(|| ParamError::UnknownName {
                name: name.to_owned(),
                valid_names: self
                    .lab
                    .params
                    .iter()
                    .map(|param| param.name)
                    .chain([PRESET_PARAM_NAME])
                    .collect(),
            })?;
        self.values[index] = self.lab.params[index].validate_value(text)?;
        Ok(())
    }

    /// Sets a value that is known to be valid and canonical, if the lab has the parameter `name`.
    pub(crate) fn set_trusted_value(&mut self, name: &str, value: String) {
        if let Some(index) = self.find_index(name) {
            self.values[index] = value;
        }
    }

    /// Copies the value of `param` from other settings of the same lab.
    pub fn copy_value(&mut self, param: &Param, source: &Self) {
        self.set_trusted_value(param.name, source.get_text(param).to_owned());
    }

    /// Empties the `actions` and `until` parameters.
    pub fn clear_playback(&mut self) {
        self.set_trusted_value(ACTIONS_PARAM_NAME, String::new());
        self.set_trusted_value(UNTIL.name, String::new());
    }

    pub fn get_lab(&self) -> &'static Lab {
        self.lab
    }

    /// The preset that these settings started from.
    pub fn get_preset(&self) -> Option<&'static Preset> {
        self.preset
    }

    /// Dissociates the settings from their preset, without changing a value.
    pub fn take_preset(&mut self) -> Option<&'static Preset> {
        self.preset.take()
    }

    /// The preset that these settings started from, if only `until` and `actions` differ from it.
    pub fn get_unmodified_preset(&self) -> Option<&'static Preset> {
        let preset = self.preset?;
        let mut expected = Self::from_preset(self.lab, preset);
        let mut actual = self.clone();
        expected.clear_playback();
        actual.clear_playback();
        (actual.values == expected.values).then_some(preset)
    }

    /// The canonical value of `param`, or its default if the lab does not have it.
    pub fn get_text(&self, param: &Param) -> &str {
        self.find_index(param.name)
            .map_or(param.default, |index| &self.values[index])
    }

    pub fn get_decimal(&self, param: &Param) -> Decimal {
        Decimal::parse(self.get_text(param))
            .unwrap_or_else(|| panic!("parameter {} is not a number", param.name))
    }

    /// Rounds down.
    pub fn get_integer(&self, param: &Param) -> u64 {
        self.get_decimal(param).floor()
    }

    /// The value of a `param` whose unit is seconds.
    pub fn get_secs(&self, param: &Param) -> Nanos {
        Nanos::from_decimal_secs(self.get_decimal(param))
    }

    /// The value of a `param` whose unit is milliseconds.
    pub fn get_millis(&self, param: &Param) -> Nanos {
        Nanos::from_decimal_millis(self.get_decimal(param))
    }

    pub fn get_choice<T: ChoiceEnum>(&self, param: &Param) -> T {
        T::from_value(self.get_text(param))
            .unwrap_or_else(|| panic!("parameter {} is not a choice of this enum", param.name))
    }

    pub fn get_flags(&self, param: &Param) -> FlagSet {
        let ParamKind::Flags(choices) = param.kind else {
            panic!("parameter {} is not a flag set", param.name)
        };
        FlagSet::parse(choices, self.get_text(param)).expect("stored values are validated")
    }

    /// The `until` parameter, or `None` if it is empty.
    pub fn get_playhead(&self) -> Option<Nanos> {
        Decimal::parse(self.get_text(&UNTIL)).map(Nanos::from_decimal_secs)
    }

    /// Every name and value, including defaults, so that a link made from them is unaffected by a
    /// later change to a default or a preset.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.lab
            .params
            .iter()
            .zip(&self.values)
            .map(|(param, value)| (param.name, value.as_str()))
    }

    fn find_index(&self, name: &str) -> Option<usize> {
        self.lab.params.iter().position(|param| param.name == name)
    }
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        self.lab.name == other.lab.name
            && self.preset == other.preset
            && self.values == other.values
    }
}

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

fn find_preset(lab: &Lab, name: &str) -> Result<&'static Preset, ParamError> {
    lab.presets
        .iter()
        .find(|preset| preset.name.eq_ignore_ascii_case(name.trim()))
        .ok_or_else(|| {
            let valid_names: Vec<_> = lab.presets.iter().map(|preset| preset.name).collect();
            ParamError::InvalidValue {
                name: PRESET_PARAM_NAME,
                expected: format!("one of {}", valid_names.join(", ")),
                actual: name.to_owned(),
            }
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SEED;

    crate::choices! {
        pub enum Fuel {
            Coal = "coal": "Coal",
            Diesel = "diesel": "Diesel",
        }
    }

    static SPEED: Param = Param {
        name: "speed",
        label: "",
        help: "",
        default: "5",
        kind: ParamKind::new_decimal("", "0.5", "9"),
    };
    static FUEL: Param = Param {
        name: "fuel",
        label: "",
        help: "",
        default: "coal",
        kind: ParamKind::Choice(Fuel::CHOICES),
    };
    static LAB: Lab = Lab {
        name: "engine",
        title: "",
        question: "",
        tagline: "",
        tags: &[],
        params: &[&SPEED, &FUEL, &SEED],
        presets: &[Preset {
            name: "express",
            label: "",
            description: "",
            values: &[("speed", "9"), ("fuel", "diesel")],
        }],
    };

    #[test]
    fn parse_overrides_preset_with_explicit_param() {
        let settings =
            Settings::parse(&LAB, &[("speed", " 07.50 "), ("preset", "Express")]).unwrap();
        assert_eq!(
            settings.iter().collect::<Vec<_>>(),
            [("speed", "7.5"), ("fuel", "diesel"), ("seed", "1")]
        );
        assert_eq!(settings.get_choice::<Fuel>(&FUEL).get_label(), "Diesel");
    }

    #[test]
    fn get_unmodified_preset_follows_changes_to_the_values() {
        let mut settings = Settings::parse(&LAB, &[("preset", "express")]).unwrap();
        settings.set_value("speed", "2").unwrap();
        assert!(settings.get_unmodified_preset().is_none());
        settings.set_value("speed", "9.0").unwrap();
        assert_eq!(
            settings.get_unmodified_preset().map(|preset| preset.name),
            Some("express")
        );
    }

    #[test]
    fn parse_lenient_skips_and_reports_each_invalid_pair() {
        let pairs = [
            ("speed", "0.4"),
            ("fuel", "DIESEL"),
            ("seed", "1.5"),
            ("sped", "2"),
            ("preset", "slow"),
        ];
        let (settings, errors) = Settings::parse_lenient(&LAB, &pairs);
        assert_eq!(settings.get_text(&SPEED), "5");
        assert_eq!(settings.get_text(&FUEL), "diesel");
        assert_eq!(
            errors.iter().map(ToString::to_string).collect::<Vec<_>>(),
            [
                "preset must be one of express, not \"slow\".",
                "speed must be a number from 0.5 to 9, with at most nine decimal places, not \"0.4\".",
                "seed must be a whole number from 0 to 4294967295, not \"1.5\".",
                "A parameter's name must be one of speed, fuel, seed, preset, not \"sped\".",
            ]
        );
    }

    #[test]
    #[should_panic(expected = "parameter fuel is not a number")]
    fn get_decimal_panics_on_a_choice_param() {
        Settings::new(&LAB).get_decimal(&FUEL);
    }
}
