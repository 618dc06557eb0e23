//! `site.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::civil;
use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::base_url::BaseUrl;
use crate::filesystem::text::{self, SizeLimit};
use crate::net::parse_web_url;
use crate::registry::{LABS, RegisteredLab, require_lab};

/// The contents of `site.toml`. A feed supplies a missing title, description or language.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiteConfig {
    pub title: Option<String>,
    pub description: Option<String>,
    pub base_url: Option<BaseUrl>,
    pub language: Option<String>,
    /// The zone of front matter dates that have none.
    #[serde(default, with = "jiff::fmt::serde::tz::optional")]
    pub timezone: Option<TimeZone>,
    /// Paths in the content directory that are published although hidden or linked from outside it.
    #[serde(default)]
    pub include: Vec<PathBuf>,
    /// Atom entries dated up to this day keep ids that lack the site's prefix.
    #[serde(default, deserialize_with = "deserialize_day")]
    pub unscoped_atom_ids_until: Option<civil::Date>,
    pub nav: Option<Vec<NavLink>>,
    labs: Option<Vec<String>>,
    /// Overrides, by lab name, the post tags that append the lab to a post.
    #[serde(default)]
    lab_tags: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NavLink {
    pub name: String,
    pub url: String,
}

/// Accepts a TOML date, quoted or not.
fn deserialize_day<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<civil::Date>, D::Error> {
    let text = toml::Value::deserialize(deserializer)?.to_string();
    text.trim_matches('"')
        .parse()
        .map(Some)
        .map_err(serde::de::Error::custom)
}

impl SiteConfig {
    pub fn from_file(path: &Path) -> Result<Self> {
        let text = text::read_file(path, SizeLimit::POST)?;
        Self::parse(&text).with_context(|| path.display().to_string())
    }

    fn parse(text: &str) -> Result<Self> {
        let config: Self = toml::from_str(text)?;
        for name in config.labs.iter().flatten().chain(config.lab_tags.keys()) {
            require_lab(name)?;
        }
        for NavLink { url, .. } in config.nav.iter().flatten() {
            let is_allowed = url.starts_with('/')
                || url.starts_with("mailto:")
                || parse_web_url(url, None).is_some();
            ensure!(
                is_allowed,
                "the nav url \"{url}\" must start with /, https://, http:// or mailto:"
            );
        }
        Ok(config)
    }

    /// The labs in the order of `labs`, or every lab if that key is absent.
    pub fn get_enabled_labs(&self) -> Vec<&'static RegisteredLab> {
        let Some(names) = &self.labs else {
            return LABS.iter().collect();
        };
        let find_index = |lab: &RegisteredLab| {
            names
                .iter()
                .position(|name| name.eq_ignore_ascii_case(lab.get_name()))
        };
        let mut labs: Vec<_> = LABS
            .iter()
            .filter(|lab| find_index(lab).is_some())
            .collect();
        labs.sort_by_key(|lab| find_index(lab));
        labs
    }

    /// The names of the enabled labs that are appended to a post with these `tags`.
    pub fn get_labs_for_tags(&self, tags: &[String]) -> Vec<&'static str> {
        let has_tag = |expected: &str| {
            tags.iter()
                .any(|tag| tag.to_lowercase() == expected.to_lowercase())
        };
        let has_matching_tag = |lab: &&RegisteredLab| match self
            .lab_tags
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(lab.get_name()))
        {
            Some((_, configured_tags)) => configured_tags.iter().any(|tag| has_tag(tag)),
            None => lab.get_definition().tags.iter().any(|tag| has_tag(tag)),
        };
        self.get_enabled_labs()
            .into_iter()
            .filter(has_matching_tag)
            .map(RegisteredLab::get_name)
            .collect()
    }
}
