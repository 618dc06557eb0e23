//! Reads one Markdown file as a post, unless it is a draft, scheduled or expired.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::config::SiteConfig;
use super::date::PostDate;
use super::draft_scope::{DraftScopes, is_in_drafts_directory};
use super::file_name::FileNameParser;
use super::front_matter::FrontMatter;
use super::markdown::{self, read_markdown};
use super::post::{Author, Post};
use super::slug::create_slug;
use super::tags::normalize_tags;
use crate::filesystem::text;

const DATE_FIELDS: &[&str] = &["date", "publishdate", "pubdate"];

pub enum ReadOutcome {
    /// The post, with warnings about its lab elements.
    Published(Box<Post>, Vec<String>),
    /// A warning that gives the reason for the exclusion.
    Excluded(String),
}

/// Reads the files of `posts/` or of `pages/`.
pub struct PostReader<'a> {
    directory: &'a Path,
    include_drafts: bool,
    draft_scopes: DraftScopes<'a>,
    file_names: FileNameParser<'a>,
    /// The time zone in which a date without one is published. It is independent of the machine.
    output_zone: TimeZone,
    /// The zone in which a date without one is compared with the clock.
    clock_zone: TimeZone,
    now: Timestamp,
}

impl<'a> PostReader<'a> {
    pub fn new(
        directory: &'a Path,
        files: &'a [PathBuf],
        config: &'a SiteConfig,
        include_drafts: bool,
    ) -> Self {
        Self {
            directory,
            include_drafts,
            draft_scopes: DraftScopes::new(directory, files),
            file_names: FileNameParser::new(
                directory,
                files,
                config.language.as_deref().unwrap_or("en"),
            ),
            output_zone: config.timezone.clone().unwrap_or(TimeZone::UTC),
            clock_zone: config.timezone.clone().unwrap_or_else(TimeZone::system),
            now: Timestamp::now(),
        }
    }

    pub fn read_post(&self, path: &Path) -> Result<ReadOutcome> {
        if !self.include_drafts && is_in_drafts_directory(path.strip_prefix(self.directory)?) {
            return Ok(exclude_post(path, "a draft"));
        }
        let marking_file = self.draft_scopes.find_marking_file(path)?;
        self.parse_post(path, &read_markdown(path)?, marking_file)
            .with_context(|| path.display().to_string())
    }

    /// `marking_file` makes the post a draft, unless its own front matter has `draft: false`.
    fn parse_post(
        &self,
        path: &Path,
        text: &str,
        marking_file: Option<&Path>,
    ) -> Result<ReadOutcome> {
        let (front_matter, body) = FrontMatter::split_document(text)?;
        let name = self.file_names.parse_path(path)?;
        if !self.include_drafts
            && let Some(reason) =
                self.find_exclusion_reason(&front_matter, name.date.as_deref(), marking_file)?
        {
            return Ok(exclude_post(path, &reason));
        }
        let source = path.display().to_string();
        let title = front_matter.get_text(&["title"])?;
        let (heading, body) = markdown::split_title(body, title.as_deref());
        let create_author = |name| Author {
            name: Some(name),
            ..Author::default()
        };
        let post = Post {
            id: front_matter.get_text(&["id"])?.unwrap_or(name.id),
            source: source.clone(),
            slug: create_slug(&front_matter.get_text(&["slug"])?.unwrap_or(name.slug)),
            title: title.or(heading),
            summary: front_matter.get_optional_text(&["summary", "description"]),
            date: get_post_date(&front_matter, name.date.as_deref(), &self.output_zone)?,
            modified: front_matter.get_date(&["updated", "lastmod"], &self.output_zone)?,
            source_modified: text::get_modification_time(path),
            tags: normalize_tags(front_matter.get_tags()),
            authors: front_matter
                .get_list(&["authors", "author"])
                .into_iter()
                .map(create_author)
                .collect(),
            language: front_matter
                .get_optional_text(&["language", "lang"])
                .or(name.language),
            image: front_matter.get_optional_text(&["image"]),
            html: markdown::render_markdown(body)?,
            file: Some(path.to_owned()),
            ..Post::default()
        };
        let body_offset = text.len() - body.len();
        let warnings = markdown::validate_lab_tags(body)
            .into_iter()
            .map(|warning| {
                let line = text::get_line_number(text, body_offset + warning.offset);
                format!("{source}:{line}: {}", warning.message)
            });
        Ok(ReadOutcome::Published(Box::new(post), warnings.collect()))
    }

    fn find_exclusion_reason(
        &self,
        front_matter: &FrontMatter,
        file_date: Option<&str>,
        marking_file: Option<&Path>,
    ) -> Result<Option<String>> {
        if front_matter.is_draft()? {
            return Ok(Some("a draft".to_owned()));
        }
        if let (Some(file), None) = (marking_file, front_matter.get_draft_flag()?) {
            return Ok(Some(format!("a draft, because of {}", file.display())));
        }
        let zone = &self.clock_zone;
        let publish_date = front_matter
            .get_date(&["publishdate"], zone)?
            .max(get_post_date(front_matter, file_date, zone)?);
        if let Some(date) = publish_date.filter(|date| date.timestamp > self.now) {
            return Ok(Some(format!(
                "dated in the future, {}",
                date.format_long_date()
            )));
        }
        let expiry_date = front_matter.get_date(&["expirydate", "unpublishdate"], zone)?;
        Ok(expiry_date
            .filter(|date| date.timestamp <= self.now)
            .map(|date| format!("expired on {}", date.format_long_date())))
    }
}

fn exclude_post(path: &Path, reason: &str) -> ReadOutcome {
    ReadOutcome::Excluded(format!(
        "{}: {reason} (--drafts includes it). Left out",
        path.display()
    ))
}

fn get_post_date(
    front_matter: &FrontMatter,
    file_date: Option<&str>,
    zone: &TimeZone,
) -> Result<Option<PostDate>> {
    Ok(front_matter
        .get_date(DATE_FIELDS, zone)?
        .or_else(|| PostDate::parse_in_zone(file_date?, zone)))
}
