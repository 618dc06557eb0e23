//! One item of a JSON Feed.

use anyhow::{Context, Result};
use html_escape::{encode_double_quoted_attribute, encode_text};
use kit_model::format::format_excerpt;
use linkify::{LinkFinder, LinkKind};
use percent_encoding::percent_decode_str;
use serde_json::value::RawValue;
use url::Url;

use super::object::JsonObject;
use crate::content::date::PostDate;
use crate::content::post::{Attachment, Author, Post};
use crate::content::slug::create_slug;
use crate::content::tags::normalize_tags;
use crate::filesystem::text::SizeLimit;
use crate::net::{parse_web_url, remove_credentials};

/// Converts `item` to a post. Also returns warnings about fields that were ignored.
pub fn read_item(
    item: &RawValue,
    source: &str,
    feed: &JsonObject,
    home_url: Option<&Url>,
) -> Result<(Post, Vec<String>)> {
    SizeLimit::POST.check_size(item.get().len() as u64)?;
    let mut item: JsonObject = serde_json::from_str(item.get())
        .ok()
        .context("not a JSON object")?;
    item.has_literal_text = feed.has_literal_text;
    let id = item.get_id().context("no usable id")?;
    let html = item
        .get_text("content_html")
        .or_else(|| {
            item.get_text("content_text")
                .map(|text| render_plain_text(&text))
        })
        .unwrap_or_default();
    SizeLimit::POST.check_size(html.len() as u64)?;

    let mut warnings = Vec::new();
    let [published, modified] = ["date_published", "date_modified"].map(|field| {
        let text = item.get_text(field)?;
        let date = PostDate::parse(&text);
        if date.is_none() {
            warnings.push(format!(
                "{source}: {field} \"{}\" is not a date such as 2026-05-12T09:30:00Z. Ignored",
                format_excerpt(&text)
            ));
        }
        date
    });
    let url = item.get_url("url", home_url);
    let title = item.get_plain_text("title");
    let placeholder_base = Url::parse("http://site/")?;
    let url_slug = item
        .get_url("url", home_url.or(Some(&placeholder_base)))
        .or_else(|| parse_web_url(&id, None))
        .and_then(|url| extract_slug(&url));
    let post = Post {
        source: source.to_owned(),
        slug: url_slug.unwrap_or_else(|| create_slug(title.as_ref().unwrap_or(&id))),
        summary: item.get_plain_text("summary"),
        date: published.or(modified),
        tags: normalize_tags(
            item.get_list("tags")
                .into_iter()
                .map(|tag| item.decode_text(tag)),
        ),
        authors: [&item, feed]
            .into_iter()
            .flat_map(|object| ["authors", "author"].map(|field| read_authors(object, field)))
            .find(|authors| !authors.is_empty())
            .unwrap_or_default(),
        language: item
            .get_text("language")
            .or_else(|| feed.get_text("language")),
        image: item.get_text("image"),
        banner: item.get_text("banner_image"),
        attachments: item
            .get_objects("attachments")
            .filter_map(|object| read_attachment(&object))
            .collect(),
        external_url: item
            .get_url("external_url", url.as_ref().or(home_url))
            .filter(|external| Some(external) != url.as_ref()),
        home_url: home_url.cloned(),
        id,
        title,
        modified,
        html,
        url,
        ..Post::default()
    };
    Ok((post, warnings))
}

pub fn get_item_id(item: &RawValue) -> Option<String> {
    serde_json::from_str::<JsonObject>(item.get())
        .ok()?
        .get_id()
}

fn read_authors(object: &JsonObject, field: &str) -> Vec<Author> {
    let author_objects = object.get_objects(field).map(|author| {
        let url = author
            .get_text("url")
            .and_then(|url| Url::parse(&url).ok())
            .filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"));
        Author {
            name: author.get_plain_text("name"),
            url: url.map(remove_credentials).map(String::from),
            avatar: author.get_text("avatar"),
        }
    });
    let author_names = object.get_list(field).into_iter().map(|name| Author {
        name: Some(object.decode_text(name)).filter(|name| !name.is_empty()),
        ..Author::default()
    });
    author_objects
        .chain(author_names)
        .filter(|author| author.name.is_some() || author.url.is_some())
        .collect()
}

fn read_attachment(attachment: &JsonObject) -> Option<Attachment> {
    let url = attachment.get_text("url")?;
    let guess_mime_type = || {
        mime_guess::from_path(url.split(['?', '#']).next().unwrap_or_default())
            .first_or_octet_stream()
            .to_string()
    };
    Some(Attachment {
        mime_type: attachment
            .get_text("mime_type")
            .unwrap_or_else(guess_mime_type)
            .trim()
            .to_lowercase(),
        title: attachment.get_plain_text("title"),
        size_bytes: attachment.get_positive_integer("size_in_bytes"),
        duration_seconds: attachment.get_positive_integer("duration_in_seconds"),
        url,
    })
}

/// The slug of the last path segment that is neither empty nor `index`, without a page extension.
fn extract_slug(url: &Url) -> Option<String> {
    let mut slugs = url.path_segments()?.rev().map(|segment| {
        let segment = percent_decode_str(segment).decode_utf8_lossy();
        let stem = [".html", ".htm", ".php", ".md"]
            .into_iter()
            .find_map(|extension| segment.strip_suffix(extension));
        create_slug(stem.unwrap_or(&segment))
    });
    slugs.find(|slug| !slug.is_empty() && slug != "index")
}

/// Converts plain text to HTML paragraphs, keeping line breaks and linking URLs.
fn render_plain_text(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]);
    let render_span = |span: linkify::Span| match span.kind() {
        Some(_) => {
            format!(
                "<a href=\"{}\">{}</a>",
                encode_double_quoted_attribute(span.as_str()),
                encode_text(span.as_str())
            )
        }
        None => encode_text(span.as_str()).replace('\n', "<br>"),
    };
    let paragraphs = text
        .split("\n\n")
        .map(str::trim)
        .filter(|paragraph| !paragraph.is_empty());
    paragraphs
        .map(|paragraph| {
            format!(
                "<p>{}</p>",
                finder.spans(paragraph).map(render_span).collect::<String>()
            )
        })
        .collect()
}
