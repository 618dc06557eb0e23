//! Links to a run on the lab's own page.

use kit_model::{PRESET_PARAM_NAME, Settings, UNTIL};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::host::Host;

/// Chat programs and proxies truncate longer URLs.
const MAX_LINK_LENGTH: usize = 2_000;

const ESCAPED_CHARACTERS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b',')
    .remove(b':');

#[derive(Debug, thiserror::Error)]
pub(crate) enum LinkError {
    #[error("This run comes from a file, which stays out of links and embeds.")]
    HasFile,
    #[error("This run is too long for a link.")]
    TooLong,
}

/// A link with the preset of `settings`, and only the values that differ from that preset.
pub(crate) fn create_short_link(page_url: &str, settings: &Settings) -> String {
    let preset_pair = settings
        .get_preset()
        .map(|preset| (PRESET_PARAM_NAME, preset.name));
    let (baseline, _) = Settings::parse_lenient(settings.get_lab(), preset_pair.as_slice());
    let changed_pairs = settings
        .iter()
        .zip(baseline.iter())
        .filter_map(|(pair, baseline_pair)| (pair != baseline_pair).then_some(pair));
    append_query(page_url, preset_pair.into_iter().chain(changed_pairs))
}

/// A link that reproduces the displayed run.
pub(crate) fn create_run_link(
    host: Host,
    should_include_playhead: bool,
) -> Result<String, LinkError> {
    if host.has_file() {
        return Err(LinkError::HasFile);
    }
    let settings = host.get_run_settings();
    let pairs = settings.iter().filter(|(name, value)| {
        !value.is_empty() && (should_include_playhead || *name != UNTIL.name)
    });
    let link = append_query(&host.get_page_url(), pairs);
    if link.len() > MAX_LINK_LENGTH {
        return Err(LinkError::TooLong);
    }
    Ok(link)
}

fn append_query<'a>(url: &str, pairs: impl Iterator<Item = (&'static str, &'a str)>) -> String {
    let mut link = url.to_owned();
    for (index, (name, value)) in pairs.enumerate() {
        let separator = if index == 0 { '?' } else { '&' };
        link += &format!(
            "{separator}{name}={}",
            utf8_percent_encode(value, ESCAPED_CHARACTERS)
        );
    }
    link
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn append_query_escapes_delimiters_and_retains_list_punctuation() {
        let pairs = [("a", "x,-y:1.5_~"), ("b", "é &=+#")];
        assert_eq!(
            append_query("/lab/", pairs.into_iter()),
            "/lab/?a=x,-y:1.5_~&b=%C3%A9%20%26%3D%2B%23"
        );
    }
}
