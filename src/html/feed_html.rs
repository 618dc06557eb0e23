//! Renders a body for the generated feeds.

use html_escape::encode_double_quoted_attribute;
use url::form_urlencoded;

use super::body::{Body, LabTag, Segment};
use super::sanitize::LAB_LINK_CLASS;
use crate::base_url::BaseUrl;
use crate::markup::{StartTag, Token, Tokenizer};
use crate::registry::find_lab;

/// Makes URLs absolute, replaces labs with links, and removes heading anchors and scroll
/// containers.
pub fn render_feed_html(body: &Body, base_url: &BaseUrl) -> String {
    let mut output = String::new();
    for segment in &body.segments {
        match segment {
            Segment::Html(html) => write_html_segment(html, base_url, &mut output),
            Segment::Lab(tag) => output.extend(render_lab_link(tag, base_url)),
        }
    }
    output.truncate(output.trim_end().len());
    output
}

fn write_html_segment(html: &str, base_url: &BaseUrl, output: &mut String) {
    output.reserve(html.len());
    let mut tokenizer = Tokenizer::new(html);
    loop {
        let remainder = tokenizer.get_remainder();
        let Some(token) = tokenizer.next() else {
            return;
        };
        let source = &remainder[..remainder.len() - tokenizer.get_remainder().len()];
        match token {
            Token::Start(tag) if tag.attributes.is_empty() => *output += source,
            Token::Start(tag) if tag.has_class("anchor") => tokenizer.skip_element(),
            Token::Start(tag) if tag.has_class("scroll") => {}
            Token::End("table") => {
                *output += source;
                // Skips the end tag of the scroll container.
                tokenizer.next();
            }
            Token::Start(mut tag) if source.contains("\"/") || tag.name == "img" => {
                make_urls_absolute(&mut tag, base_url);
                tag.write_html(output);
            }
            _ => *output += source,
        }
    }
}

fn make_urls_absolute(tag: &mut StartTag, base_url: &BaseUrl) {
    for (name, value) in &mut tag.attributes {
        match *name {
            "href" | "src" | "poster" | "cite" => *value = base_url.prepend_origin(value).into(),
            "srcset" => {
                let candidates: Vec<_> = value
                    .split(", ")
                    .map(|candidate| base_url.prepend_origin(candidate))
                    .collect();
                *value = candidates.join(", ").into();
            }
            _ => {}
        }
    }
}

fn render_lab_link(tag: &LabTag, base_url: &BaseUrl) -> Option<String> {
    let lab = find_lab(&tag.name)?;
    let params = tag
        .attributes
        .iter()
        .filter(|(name, _)| lab.get_definition().has_param(name));
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(params)
        .finish();
    let separator = if query.is_empty() { "" } else { "?" };
    let href = base_url.resolve_url(&format!("{}{separator}{query}", lab.get_route()));
    let definition = lab.get_definition();
    Some(format!(
        "<p><a class=\"{LAB_LINK_CLASS}\" href=\"{}\">{}: {}</a></p>",
        encode_double_quoted_attribute(&href),
        definition.title,
        definition.question
    ))
}
