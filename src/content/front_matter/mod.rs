//! The TOML, YAML or JSON at the top of a Markdown file, under the names that Hugo, Zola and Jekyll
//! use.

mod fields;
mod syntax;
mod yaml;

use anyhow::{Context, Result, bail};
use jiff::tz::TimeZone;
use kit_model::format::format_excerpt;

use super::date::PostDate;
use super::markdown;
use crate::filesystem::text::get_line_number;
use fields::{Field, Fields, Value};

pub struct FrontMatter {
    fields: Fields,
}

impl FrontMatter {
    /// Splits `text` into its front matter and its body.
    pub fn split_document(text: &str) -> Result<(Self, &str)> {
        let (fields, body) = syntax::parse_front_matter(text)?.unwrap_or((Fields::new(), text));
        if fields.is_empty()
            && let Some(offset) = find_stray_draft_flag(body)
        {
            bail!(
                "line {}: this marks a draft, but is not in front matter. Put it between two --- lines at the top",
                get_line_number(text, text.len() - body.len() + offset)
            );
        }
        Ok((Self { fields }, body))
    }

    /// The first of these fields that has a value.
    pub fn get_text(&self, names: &[&str]) -> Result<Option<String>> {
        Ok(find_text(&self.fields, names)?.map(|(text, _)| text.to_owned()))
    }

    /// For fields that themes also write as a list or a table, which is then ignored.
    pub fn get_optional_text(&self, names: &[&str]) -> Option<String> {
        names.iter().find_map(|name| self.get_text(&[name]).ok()?)
    }

    /// A list, or one string with commas.
    pub fn get_list(&self, names: &[&str]) -> Vec<String> {
        match self.find_list(names) {
            Some(Value::List(values)) => values
                .iter()
                .filter_map(Value::as_text)
                .map(str::to_owned)
                .collect(),
            Some(Value::Text(text)) => text.split(',').map(|part| part.trim().to_owned()).collect(),
            _ => Vec::new(),
        }
    }

    /// As in Jekyll, a YAML string is split at spaces, but not if it has commas or quotes.
    pub fn get_tags(&self) -> Vec<String> {
        match self.fields.get("tags") {
            Some(Field {
                value: Value::Text(text),
                is_plain_yaml: true,
                ..
            }) if !text.contains(',') => text.split_whitespace().map(str::to_owned).collect(),
            _ => self.get_list(&["tags"]),
        }
    }

    /// `zone` applies to a date that has none of its own.
    pub fn get_date(&self, names: &[&str], zone: &TimeZone) -> Result<Option<PostDate>> {
        let parse_date = |(text, line): (&str, usize)| {
            // "Never" is often written as 9999-12-31, which is just past jiff's maximum timestamp.
            PostDate::parse_in_zone(
                if text.starts_with("9999-12-3") {
                    "9999-12-29"
                } else {
                    text
                },
                zone,
            )
            .with_context(|| {
                format!(
                    "line {line}: {} \"{}\" is not a date such as 2026-05-12",
                    names[0],
                    format_excerpt(text)
                )
            })
        };
        // Go writes an unset time as the year 1.
        let is_set =
            |(text, _): &(&str, usize)| *text != "false" && !text.starts_with("0001-01-01");
        find_text(&self.fields, names)?
            .filter(is_set)
            .map(parse_date)
            .transpose()
    }

    pub fn is_draft(&self) -> Result<bool> {
        has_draft_flag(&self.fields)
    }

    pub fn get_draft_flag(&self) -> Result<Option<bool>> {
        find_flag(&self.fields, "draft")
    }

    /// Whether Hugo's `cascade` makes drafts of the posts under this section file. Any `target` is
    /// taken to match.
    pub fn has_draft_cascade(&self) -> Result<bool> {
        let rules = match self.fields.get("cascade").map(|field| &field.value) {
            Some(Value::List(rules)) => rules.as_slice(),
            rule => rule.map(std::slice::from_ref).unwrap_or_default(),
        };
        for rule in rules.iter().filter_map(Value::as_table) {
            if has_draft_flag(rule)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Zola keeps lists in its `taxonomies` table.
    fn find_list(&self, names: &[&str]) -> Option<&Value> {
        let get_taxonomy = |name| self.fields.get("taxonomies")?.value.as_table()?.get(name);
        names
            .iter()
            .find_map(|name| self.fields.get(*name).or_else(|| get_taxonomy(*name)))
            .map(|field| &field.value)
    }
}

/// The text and the line of the first of these fields that has a value.
fn find_text<'a>(fields: &'a Fields, names: &[&str]) -> Result<Option<(&'a str, usize)>> {
    for name in names {
        match fields.get(*name) {
            Some(Field {
                value: Value::Text(text),
                line,
                ..
            }) if !text.is_empty() => return Ok(Some((text, *line))),
            Some(Field {
                value: Value::List(_) | Value::Table(_),
                line,
                ..
            }) => {
                bail!("line {line}: {name} must be a single value. If it is text, put it in quotes")
            }
            _ => {}
        }
    }
    Ok(None)
}

/// Any value but an explicit negative is true: publishing a draft by mistake cannot be undone.
fn find_flag(fields: &Fields, name: &str) -> Result<Option<bool>> {
    Ok(find_text(fields, &[name])?.map(|(text, _)| {
        !matches!(
            text.to_lowercase().as_str(),
            "false" | "no" | "off" | "0" | "never"
        )
    }))
}

/// `published` is Jekyll's, `permalink` Eleventy's, `render` Zola's, and `headless` and `build`
/// Hugo's.
fn has_draft_flag(fields: &Fields) -> Result<bool> {
    let has_flag =
        |fields, name, value| find_flag(fields, name).is_ok_and(|flag| flag == Some(value));
    let mut build_options = ["build", "_build"]
        .iter()
        .filter_map(|name| fields.get(*name)?.value.as_table());
    Ok(find_flag(fields, "draft")? == Some(true)
        || has_flag(fields, "headless", true)
        || ["published", "permalink", "render"]
            .into_iter()
            .any(|name| has_flag(fields, name, false))
        || build_options.any(|options| has_flag(options, "render", false)))
}

/// The offset of a line such as `draft: true` outside code, which a mistyped fence leaves in the
/// text.
fn find_stray_draft_flag(text: &str) -> Option<usize> {
    let is_flag = |line: &str| {
        let Some((name, value)) = line.split_once([':', '=']) else {
            return false;
        };
        let value = value.split('#').next().unwrap_or_default();
        let is_keyword = |text: &str, keyword| {
            text.trim_matches([' ', '\t', '\n', '"', '\'', ','])
                .eq_ignore_ascii_case(keyword)
        };
        is_keyword(name, "draft") && (is_keyword(value, "true") || is_keyword(value, "yes"))
            || is_keyword(name, "published") && is_keyword(value, "false")
    };
    let mut next_offset = 0;
    let lines = text.split_inclusive('\n').map(|line| {
        next_offset += line.len();
        (next_offset - 1, line)
    });
    let offsets: Vec<usize> = lines
        .filter(|(_, line)| is_flag(line))
        .map(|(offset, _)| offset)
        .collect();
    let code_blocks = if offsets.is_empty() {
        Vec::new()
    } else {
        markdown::find_code_blocks(text)
    };
    offsets.into_iter().find(|offset| {
        let index = code_blocks.partition_point(|block| block.end < *offset);
        code_blocks
            .get(index)
            .is_none_or(|block| block.start > *offset)
    })
}
