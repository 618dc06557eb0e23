//! HTML primitives that do not depend on the site: complexity limits and a tokenizer.

mod attribute_limit;
mod limits;
mod tokens;

use ammonia::Builder;

pub use limits::{MAX_LABS_PER_POST, check_element_count, check_html_limits, lock_if_large};
pub use tokens::{StartTag, Token, Tokenizer, is_inline_element};

/// Parses every attribute of the start tag `html`, whose element is `tag_name`. The result is not
/// sanitized, so it must only be used for messages.
pub fn parse_tag_attributes(html: &str, tag_name: &str) -> Vec<(String, String)> {
    if check_html_limits(html).is_err() {
        return Vec::new();
    }
    let normalized_html = Builder::empty()
        .add_tags([tag_name])
        .generic_attribute_prefixes([""].into())
        .clean(html)
        .to_string();
    match Tokenizer::new(&normalized_html).next() {
        Some(Token::Start(tag)) => tag.to_owned_attributes(),
        _ => Vec::new(),
    }
}
