//! The images and attachments that a feed item has in addition to its content.

use std::collections::HashMap;
use std::sync::Arc;

use leptos::either::Either;
use leptos::prelude::*;

use crate::content::Attachment;
use crate::site::Article;

/// The banner and the main image, unless the body already embeds them.
#[component]
pub fn LeadImages(article: Arc<Article>) -> impl IntoView {
    let Article { post, body, .. } = &*article;
    let image = post
        .image
        .iter()
        .filter(|image| Some(*image) != post.banner.as_ref());
    post.banner
        .iter()
        .chain(image)
        .filter(|url| !body.media_urls.contains(url))
        .map(|url| view! { <img class="lead-image" src=url.clone() alt="" /> })
        .collect_view()
}

/// The attachments that the body does not already embed, grouped by title.
#[component]
pub fn Attachments(article: Arc<Article>) -> impl IntoView {
    let Article { post, body, .. } = &*article;
    let mut groups: Vec<Vec<Attachment>> = Vec::new();
    let mut group_indices = HashMap::new();
    for attachment in post
        .attachments
        .iter()
        .filter(|attachment| !body.media_urls.contains(&attachment.url))
    {
        let index = match &attachment.title {
            Some(title) => *group_indices.entry(title).or_insert(groups.len()),
            None => groups.len(),
        };
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(attachment.clone());
    }
    groups
        .into_iter()
        .map(|formats| view! { <AttachmentFigure formats /> })
        .collect_view()
}

/// One player for a resource, and a download link for each of its formats.
#[component]
fn AttachmentFigure(
    /// Not empty.
    formats: Vec<Attachment>,
) -> impl IntoView {
    let render_sources = |mime_prefix: &str| {
        formats
            .iter()
            .filter(|format| format.mime_type.starts_with(mime_prefix))
            .map(|format| view! { <source src=format.url.clone() /> })
            .collect_view()
    };
    let video_sources = render_sources("video/");
    let audio_sources = render_sources("audio/");
    let title = formats[0].title.clone();
    let player = if !video_sources.is_empty() {
        Some(Either::Left(view! {
            <video controls playsinline preload="none" aria-label=title.clone()>
                {video_sources}
            </video>
        }))
    } else if !audio_sources.is_empty() {
        Some(Either::Right(view! {
            <audio controls preload="none" aria-label=title.clone()>{audio_sources}</audio>
        }))
    } else {
        None
    };
    let links = formats.iter().map(|format| {
        let label = format_download_label(format);
        view! { " " <a href=format.url.clone() lang="en" dir="ltr">{label}</a> }
    });
    view! {
        <figure class="attachment">
            {player}
            <figcaption>{title} {links.collect_view()}</figcaption>
        </figure>
    }
}

/// Formats a label such as `Download (audio/mpeg, 42 min, 38.2 MB)`.
fn format_download_label(attachment: &Attachment) -> String {
    let mut details = vec![attachment.mime_type.clone()];
    details.extend(attachment.duration_seconds.map(|seconds| {
        if seconds < 90 {
            format!("{seconds} s")
        } else {
            format!("{} min", seconds.saturating_add(30) / 60)
        }
    }));
    details.extend(
        attachment
            .size_bytes
            .map(|bytes| indicatif::DecimalBytes(bytes).to_string()),
    );
    format!("Download ({})", details.join(", "))
}
