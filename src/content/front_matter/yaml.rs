//! YAML front matter.

use std::fmt;

use anyhow::{Result, anyhow};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};
use serde_saphyr::{DuplicateKeyPolicy, Location, NonFiniteFloatPolicy, Spanned};

use super::fields::{Field, Value};

pub fn parse_yaml(source: &str) -> Result<Value> {
    // As in Jekyll, the last of a repeated key wins.
    let options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString
    };
    let node = serde_saphyr::from_str_with_options(source, options).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line());
        let message = error.without_snippet().to_string();
        anyhow!(
            "line {line}: {}",
            message.split(" at line ").next().unwrap_or_default()
        )
    })?;
    Ok(convert_yaml(node, source))
}

enum YamlNode {
    Text(String),
    /// A number or a boolean, whose text is in the source.
    Literal,
    List(Vec<Spanned<YamlNode>>),
    Table(Vec<(Spanned<YamlNode>, Spanned<YamlNode>)>),
}

fn convert_yaml(node: Spanned<YamlNode>, source: &str) -> Value {
    match node.value {
        YamlNode::Text(text) => Value::from_text(&text),
        YamlNode::Literal => Value::from_text(get_source_text(node.defined, source)),
        YamlNode::List(nodes) => Value::List(
            nodes
                .into_iter()
                .map(|node| convert_yaml(node, source))
                .collect(),
        ),
        YamlNode::Table(entries) => {
            let fields = entries.into_iter().map(|(name, node)| {
let source_text = get_source_text(node.defined, source);
let field = Field { line: name.referenced.line() as usize,
is_plain_yaml: matches!(&node.value, YamlNode::Text(text) if text == source_text),
value: convert_yaml(node, source) };
let name = convert_yaml(name, source);
(name.as_text().unwrap_or_default().to_lowercase(), field)
});
            Value::Table(fields.collect())
        }
    }
}

fn get_source_text(location: Location, source: &str) -> &str {
    let span = location.span();
    let range = span
        .byte_offset()
        .zip(span.byte_len())
        .map(|(start, length)| start as usize..(start + length) as usize);
    range
        .and_then(|range| source.get(range))
        .unwrap_or_default()
}

impl<'de> Deserialize<'de> for YamlNode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(YamlVisitor)
    }
}

struct YamlVisitor;

impl<'de> de::Visitor<'de> for YamlVisitor {
    type Value = YamlNode;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a YAML value")
    }

    fn visit_unit<E>(self) -> Result<YamlNode, E> {
        Ok(YamlNode::Text(String::new()))
    }

    fn visit_str<E>(self, text: &str) -> Result<YamlNode, E> {
        Ok(YamlNode::Text(text.to_owned()))
    }

    fn visit_bool<E>(self, _: bool) -> Result<YamlNode, E> {
        Ok(YamlNode::Literal)
    }

    fn visit_i64<E>(self, _: i64) -> Result<YamlNode, E> {
        Ok(YamlNode::Literal)
    }

    fn visit_u64<E>(self, _: u64) -> Result<YamlNode, E> {
        Ok(YamlNode::Literal)
    }

    fn visit_f64<E>(self, _: f64) -> Result<YamlNode, E> {
        Ok(YamlNode::Literal)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<YamlNode, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(YamlNode::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<YamlNode, A::Error> {
        std::iter::from_fn(|| table.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(YamlNode::Table)
    }
}
