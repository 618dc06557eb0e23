//! `atom.xml`.

use anyhow::{Result, anyhow};
use atom_syndication::{
    Category, Content, Entry, Feed, FixedDateTime, Link, Person, Text, WriteConfig,
};
use jiff::Timestamp;

use super::atom_id::AtomIdFormatter;
use super::xml::remove_invalid_xml_characters;
use crate::content::PostDate;
use crate::html::render_feed_html;
use crate::site::{Article, Destination, Site};

pub const ATOM_ROUTE: &str = "atom.xml";
/// Feed readers poll this file, so it contains only the newest posts.
const MAX_ENTRIES: usize = 100;

pub fn write_atom_feed(
    site: &Site,
    previous_feed: &str,
    destination: &dyn Destination,
) -> Result<()> {
    let articles = &site.posts[..site.posts.len().min(MAX_ENTRIES)];
    let posts = articles.iter().map(|article| &article.post);
    let ids = AtomIdFormatter::new(site, previous_feed);
    let feed = Feed {
        lang: Some(site.language.clone()),
        id: ids.format_feed_id(),
        title: Text::plain(&site.title),
        subtitle: site.description.as_ref().map(Text::plain),
        updated: convert_updated_date(
            posts
                .clone()
                .filter_map(|post| post.modified.max(post.date))
                .max(),
            posts
                .map(|post| post.source_modified)
                .max()
                .unwrap_or_default(),
        )?,
        authors: vec![create_person(&site.title)],
        links: vec![
            create_link("self", site.base_url.resolve_url(ATOM_ROUTE)),
            create_link("alternate", site.base_url.resolve_url("")),
        ],
        entries: articles
            .iter()
            .map(|article| create_entry(site, article, ids.format_entry_id(&article.post)))
            .collect::<Result<_>>()?,
        ..Feed::default()
    };
    ids.report_inherited_ids();
    let config = WriteConfig {
        write_document_declaration: true,
        indent_size: Some(0),
    };
    let xml = String::from_utf8(feed.write_with_config(Vec::new(), config)?)? + "\n";
    destination.write_file(ATOM_ROUTE, remove_invalid_xml_characters(&xml).as_bytes())
}

fn create_entry(site: &Site, article: &Article, id: String) -> Result<Entry> {
    let post = &article.post;
    let language = post.language.as_ref().unwrap_or(&site.language);
    let create_text = |value: &str| Text {
        lang: Some(language.clone()),
        ..Text::plain(value)
    };
    let mut links = vec![create_link(
        "alternate",
        site.base_url.resolve_url(&post.route),
    )];
    if let Some(url) = &post.external_url {
        links.push(create_link("related", url.to_string()));
    }
    links.extend(post.attachments.iter().map(|attachment| Link {
        mime_type: Some(attachment.mime_type.clone()),
        ..create_link("enclosure", site.base_url.prepend_origin(&attachment.url))
    }));
    Ok(Entry {
        id,
        title: create_text(article.get_display_title()),
        links,
        published: post
            .date
            .map(|date| parse_atom_date(&date.to_string()))
            .transpose()?,
        updated: convert_updated_date(post.modified.max(post.date), post.source_modified)?,
        authors: post
            .authors
            .iter()
            .filter_map(|author| author.name.as_deref())
            .map(create_person)
            .collect(),
        categories: post
            .tags
            .iter()
            .map(|tag| Category {
                term: tag.clone(),
                ..Category::default()
            })
            .collect(),
        summary: post.summary.as_deref().map(create_text),
        content: Some(Content {
            lang: Some(language.clone()),
            content_type: Some("html".to_owned()),
            value: Some(render_feed_html(&article.body, &site.base_url)),
            ..Content::default()
        }),
        ..Entry::default()
    })
}

/// Atom requires `updated` even without a `date`. It is then `source_modified`, truncated to
/// seconds.
fn convert_updated_date(
    date: Option<PostDate>,
    source_modified: Timestamp,
) -> Result<FixedDateTime> {
    let rfc_3339 = date.map_or_else(|| format!("{source_modified:.0}"), |date| date.to_string());
    parse_atom_date(&rfc_3339)
}

/// Converts to the date type of atom_syndication.
fn parse_atom_date(rfc_3339: &str) -> Result<FixedDateTime> {
    rfc_3339
        .parse()
        .map_err(|error| anyhow!("cannot write the date {rfc_3339} in Atom: {error}"))
}

fn create_link(relation: &str, href: String) -> Link {
    Link {
        rel: relation.to_owned(),
        href,
        ..Link::default()
    }
}

fn create_person(name: &str) -> Person {
    Person {
        name: name.to_owned(),
        ..Person::default()
    }
}
