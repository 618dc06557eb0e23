//! Converts a post's untrusted HTML to a page body: checks limits, sanitizes, then rewrites.

mod body;
mod colors;
mod feed_html;
mod highlight;
mod links;
mod placement;
mod rewrite;
mod sanitize;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};

use crate::markup::{MAX_LABS_PER_POST, check_html_limits, lock_if_large};
pub use body::{Body, Segment};
pub use feed_html::render_feed_html;
pub use links::{LinkResolver, References, RemoteFile};
pub use placement::AutomaticLabs;

/// Sanitizes `html`, resolves its URLs with `resolver`, and inserts its labs.
pub fn process_html(html: &str, resolver: &mut LinkResolver, labs: AutomaticLabs) -> Result<Body> {
    let _large_post_guard = lock_if_large(html);
    let html = sanitize::rename_iframes(html);
    check_html_limits(&html)?;
    let body = rewrite::rewrite_html(&sanitize::sanitize_html(&html), resolver, labs);
    let lab_count = body.iter_lab_tags().count();
    ensure!(
        lab_count <= MAX_LABS_PER_POST,
        "post contains {lab_count} lab elements; the maximum is {MAX_LABS_PER_POST}"
    );
    Ok(body)
}
