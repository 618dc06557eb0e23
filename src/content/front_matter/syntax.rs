//! Locates the front matter of a file, and parses it according to its delimiters.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use kit_model::format::format_excerpt;
use serde::de;
use serde_json::value::RawValue;
use toml::de::{DeTable, DeValue};

use super::fields::{Field, Fields, Value};
use super::yaml::parse_yaml;
use crate::filesystem::text::get_line_number;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Toml,
    Yaml,
    Json,
}

/// The position of the front matter in a file.
struct FrontMatterBlock<'a> {
    syntax: Syntax,
    /// Excludes the fences.
    range: Range<usize>,
    /// The text after the closing fence.
    body: &'a str,
}

/// Returns the fields and the body of `text`, if it starts with front matter.
pub fn parse_front_matter(text: &str) -> Result<Option<(Fields, &str)>> {
    let Some(FrontMatterBlock {
        syntax,
        range,
        body,
    }) = locate_front_matter(text)?
    else {
        return Ok(None);
    };
    let start_line = get_line_number(text, range.start);
    // Padding with empty lines makes the parsers' line numbers equal to the file's.
    let source = "\n".repeat(start_line - 1) + &text[range];
    let lines = LineIndex::new(&source);
    let value = match syntax {
        Syntax::Toml => parse_toml(&source, &lines)?,
        Syntax::Yaml => parse_yaml(&source)?,
        Syntax::Json => convert_json(serde_json::from_str(&source)?, &source, &lines, 0)?,
    };
    match value {
        Value::Table(fields) => Ok(Some((fields, body))),
        Value::Text(text) if text.is_empty() => Ok(Some((Fields::new(), body))),
        _ => bail!("line {start_line}: the front matter is not a list of names and values"),
    }
}

fn locate_front_matter(text: &str) -> Result<Option<FrontMatterBlock<'_>>> {
    let get_offset = |suffix: &str| text.len() - suffix.len();
    let mut remainder = text.trim_start();
    // Linters and licence tools put comments above it.
    while let Some((_, after)) = remainder
        .strip_prefix("<!--")
        .and_then(|comment| comment.split_once("-->"))
    {
        remainder = after.trim_start();
    }
    // Hugo's JSON has no fences. Other text that starts with a brace is a template tag.
    if remainder
        .strip_prefix('{')
        .is_some_and(|object| object.trim_start().starts_with('"'))
    {
        let mut values =
            serde_json::Deserializer::from_str(remainder).into_iter::<de::IgnoredAny>();
        if let Some(Err(error)) = values.next() {
            let line = get_line_number(text, get_offset(remainder)) + error.line() - 1;
            bail!("line {line}: the front matter is not valid JSON");
        }
        let body = &remainder[values.byte_offset()..];
        let is_at_line_end = body
            .lines()
            .next()
            .is_none_or(|line| line.trim().is_empty());
        return Ok(is_at_line_end.then(|| FrontMatterBlock {
            syntax: Syntax::Json,
            range: get_offset(remainder)..get_offset(body),
            body,
        }));
    }
    let (first_line, content) = remainder.split_once('\n').unwrap_or((remainder, ""));
    let first_line = first_line.trim_end();
    let has_comment = remainder.len() < text.trim_start().len();
    let starts_with_field = content
        .trim_start()
        .split_once([':', '='])
        .is_some_and(|(name, _)| {
            name.trim_end()
                .chars()
                .all(|character| character.is_alphanumeric() || "_-\"".contains(character))
        });
    let is_unknown_fence = first_line
        .strip_prefix("---")
        .is_some_and(|language| ["js", "javascript", "node"].contains(&language))
        || starts_with_field
            && first_line.len() > 1
            && first_line
                .chars()
                .all(|character| "-+–—".contains(character));
    let (syntax, fence) = match first_line {
        // After a comment, this may be a horizontal rule.
        "---" if has_comment && !starts_with_field && !content.contains("\n---") => {
            return Ok(None);
        }
        "+++" => (Syntax::Toml, "+++"),
        "---" | "---yaml" => (Syntax::Yaml, "---"),
        "---toml" => (Syntax::Toml, "---"),
        "---json" => (Syntax::Json, "---"),
        _ if is_unknown_fence => bail!(
            "line {}: front matter must open with --- for YAML or +++ for TOML, not {}",
            get_line_number(text, get_offset(remainder)),
            format_excerpt(first_line)
        ),
        _ => return Ok(None),
    };
    let is_closing =
        |line: &str| line.trim_end() == fence || syntax == Syntax::Yaml && line.trim_end() == "...";
    let length: usize = content
        .split_inclusive('\n')
        .take_while(|line| !is_closing(line))
        .map(str::len)
        .sum();
    let Some(body) = content.get(length + fence.len()..) else {
        bail!(
            "line {}: the front matter has no closing {fence}",
            get_line_number(text, get_offset(remainder))
        );
    };
    let start = get_offset(content);
    Ok(Some(FrontMatterBlock {
        syntax,
        range: start..start + length,
        body,
    }))
}

/// The offsets of a text's line breaks.
struct LineIndex(Vec<usize>);

impl LineIndex {
    fn new(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    fn get_line(&self, offset: usize) -> usize {
        self.0.partition_point(|line_break| *line_break < offset) + 1
    }
}

fn parse_toml(source: &str, lines: &LineIndex) -> Result<Value> {
    let table = DeTable::parse(source).map_err(|error| {
        anyhow!(
            "line {}: {}",
            lines.get_line(error.span().map_or(0, |span| span.start)),
            error.message()
        )
    })?;
    Ok(convert_toml_table(table.get_ref(), source, lines))
}

fn convert_toml_table(table: &DeTable, source: &str, lines: &LineIndex) -> Value {
    let fields = table.iter().map(|(name, value)| {
        let field = Field {
            value: convert_toml(value, source, lines),
            line: lines.get_line(name.span().start),
            is_plain_yaml: false,
        };
        (name.get_ref().to_lowercase(), field)
    });
    Value::Table(fields.collect())
}

fn convert_toml(value: &toml::Spanned<DeValue>, source: &str, lines: &LineIndex) -> Value {
    match value.get_ref() {
        DeValue::String(text) => Value::from_text(text),
        DeValue::Array(values) => Value::List(
            values
                .iter()
                .map(|value| convert_toml(value, source, lines))
                .collect(),
        ),
        DeValue::Table(table) => convert_toml_table(table, source, lines),
        _ => Value::from_text(&source[value.span()]),
    }
}

/// `value` is a slice of `source`. No field that is read is deeper than a list in a table.
fn convert_json(value: &RawValue, source: &str, lines: &LineIndex, depth: usize) -> Result<Value> {
    let text = value.get();
    let convert_element = |value| convert_json(value, source, lines, depth + 1);
    Ok(match text.as_bytes()[0] {
        b'{' | b'[' if depth > 2 => Value::List(Vec::new()),
        b'{' => {
            let convert_field = |(name, value): (String, &RawValue)| {
                let line = lines.get_line(value.get().as_ptr().addr() - source.as_ptr().addr());
                Ok((
                    name.to_lowercase(),
                    Field {
                        value: convert_json(value, source, lines, depth + 1)?,
                        line,
                        is_plain_yaml: false,
                    },
                ))
            };
            let fields: HashMap<String, &RawValue> = serde_json::from_str(text)?;
            Value::Table(
                fields
                    .into_iter()
                    .map(convert_field)
                    .collect::<Result<_>>()?,
            )
        }
        b'[' => Value::List(
            serde_json::from_str::<Vec<_>>(text)?
                .into_iter()
                .map(convert_element)
                .collect::<Result<_>>()?,
        ),
        b'"' | b'n' => {
            Value::from_text(&serde_json::from_str::<Option<String>>(text)?.unwrap_or_default())
        }
        _ => Value::from_text(text),
    })
}
