//! Flattens the attributes of a span, an event or a resource into a list.

use std::borrow::Cow;

use crate::json::Json;

/// A container under a longer key is not flattened, since each child would repeat the key.
const MAX_PREFIX_BYTES: usize = 200;

pub struct Attribute<'a> {
    pub key: Cow<'a, str>,
    pub value: Json<'a>,
}

/// `source` is an array of keys and values, or a map. Nested values get dotted keys.
pub fn flatten_attributes(source: Json<'_>) -> Vec<Attribute<'_>> {
    let mut attributes = Vec::with_capacity(if source.is_present() { 16 } else { 0 });
    collect_attributes(&mut attributes, "", source);
    attributes
}

/// The `service.name` attribute of `resource`.
pub fn find_service_name(resource: Json<'_>) -> Json<'_> {
    flatten_attributes(resource.get_field("attributes"))
        .iter()
        .find(|attribute| attribute.key == "service.name")
        .map_or(Json::NULL, |attribute| attribute.value)
}

fn collect_attributes<'a>(attributes: &mut Vec<Attribute<'a>>, prefix: &str, source: Json<'a>) {
    for (key, value) in source.iter_entries() {
        collect_attribute(attributes, prefix, key.to_text(), value);
    }
    for pair in source.iter_elements() {
        let value = unwrap_any_value(pair.get_field("value"));
        collect_attribute(attributes, prefix, pair.get_field("key").to_text(), value);
    }
}

fn collect_attribute<'a>(
    attributes: &mut Vec<Attribute<'a>>,
    prefix: &str,
    key: Cow<'a, str>,
    value: Json<'a>,
) {
    let key = if prefix.is_empty() {
        key
    } else {
        format!("{prefix}.{key}").into()
    };
    if !value.is_container() || key.len() > MAX_PREFIX_BYTES {
        attributes.push(Attribute { key, value });
        return;
    }
    let otlp_values = value.get_field("values");
    let container = if otlp_values.is_array() {
        otlp_values
    } else {
        value
    };
    let first_element = container.iter_elements().next();
    if first_element.is_some_and(|first| !first.has_field("key")) {
        for (index, element) in container.iter_elements().enumerate() {
            collect_attribute(
                attributes,
                &key,
                index.to_string().into(),
                unwrap_any_value(element),
            );
        }
    } else {
        collect_attributes(attributes, &key, container);
    }
}

/// The value inside an OTLP wrapper such as `{"stringValue": …}`. Jaeger's values have no wrapper.
fn unwrap_any_value(value: Json) -> Json {
    match value.iter_entries().next() {
        Some((key, inner)) if key.as_str().ends_with("Value") => inner,
        None if value.is_object() => Json::NULL,
        _ => value,
    }
}
