//! The allowlist of elements and attributes in a post.

use std::borrow::Cow;
use std::sync::LazyLock;

use ammonia::Builder;

use crate::registry::{LAB_TAG_PREFIX, LABS, RegisteredLab};

/// The tag name that an iframe has until the rewriter replaces it with a link.
pub const IFRAME_PLACEHOLDER: &str = "embedded-frame";
/// The class of a link that represents a lab in a generated feed.
pub const LAB_LINK_CLASS: &str = "fieldlab-lab";
pub const GO_SOURCE_ATTRIBUTE: &str = "data-runnable-go";

static LAB_TAGS: LazyLock<Vec<String>> =
    LazyLock::new(|| LABS.iter().map(RegisteredLab::get_tag_name).collect());

static POLICY: LazyLock<Builder<'static>> = LazyLock::new(|| {
    let mut policy = Builder::default();
    policy
        .add_tags([
            "audio",
            "input",
            "picture",
            "section",
            "source",
            "tfoot",
            "video",
            IFRAME_PLACEHOLDER,
        ])
        .add_clean_content_tags(["template", "title"])
        .add_tag_attributes(IFRAME_PLACEHOLDER, ["src"])
        .add_tag_attributes("input", ["checked", "type"])
        // These would add landmarks to the page, or need attributes that are not kept.
        .rm_tags(["area", "aside", "footer", "header", "map", "nav"])
        .add_generic_attributes(["aria-label", "class", "dir", "id", "role"])
        .add_tag_attributes("audio", ["controls", "loop", "preload", "src"])
        .add_tag_attributes(
            "video",
            [
                "controls",
                "height",
                "loop",
                "muted",
                "playsinline",
                "poster",
                "preload",
                "src",
                "width",
            ],
        )
        .add_tag_attributes("source", ["media", "sizes", "src", "srcset", "type"])
        .add_tag_attributes("img", ["sizes", "srcset"])
        .add_tag_attributes("details", ["open"])
        .add_tag_attributes("time", ["datetime"])
        .add_tag_attributes("div", [GO_SOURCE_ATTRIBUTE])
        // The rewriter keeps a data URL only as the source of an image.
        .url_schemes(["data", "http", "https", "mailto", "tel"].into())
        .link_rel(None)
        .filter_style_properties(
            [
                "background-color",
                "color",
                "font-style",
                "font-weight",
                "text-align",
            ]
            .into(),
        )
        .attribute_filter(|_, attribute, value| match attribute {
            "class" => Some(
                value
                    .split_ascii_whitespace()
                    .filter(|class| is_allowed_class(class))
                    .collect::<Vec<_>>()
                    .join(" "),
            )
            .filter(|classes| !classes.is_empty())
            .map(Cow::Owned),
            "role" => value.starts_with("doc-").then_some(value.into()),
            _ => Some(value.into()),
        });
    for tag in ["pre", "span", "td", "th"] {
        policy.add_tag_attributes(tag, ["style"]);
    }
    for (tag, lab) in LAB_TAGS.iter().zip(LABS) {
        let params = lab.get_definition().params.iter().map(|param| param.name);
        policy
            .add_tags([tag.as_str()])
            .add_tag_attributes(tag.as_str(), params.chain(["chrome", "preset", "theme"]));
    }
    policy
});

/// Excludes the classes of the site's layout, which a post must not use.
fn is_allowed_class(class: &str) -> bool {
    ["footnote", "language-", "markdown-alert-", LAB_TAG_PREFIX]
        .iter()
        .any(|prefix| class.starts_with(prefix))
}

pub fn sanitize_html(html: &str) -> String {
    POLICY.clean(html).to_string()
}

/// Renames iframes before parsing. An iframe's content is raw text, which ammonia would emit
/// unsanitized if the element itself were allowed.
pub fn rename_iframes(html: &str) -> Cow<'_, str> {
    let mut renamed = String::new();
    let mut copied_length = 0;
    for bracket_offset in memchr::memchr_iter(b'<', html.as_bytes()) {
        let name_offset = bracket_offset
            + if html[bracket_offset..].starts_with("</") {
                2
            } else {
                1
            };
        if html
            .get(name_offset..name_offset + "iframe".len())
            .is_some_and(|tag_name| tag_name.eq_ignore_ascii_case("iframe"))
        {
            renamed.extend([&html[copied_length..name_offset], IFRAME_PLACEHOLDER]);
            copied_length = name_offset + "iframe".len();
        }
    }
    if copied_length == 0 {
        html.into()
    } else {
        (renamed + &html[copied_length..]).into()
    }
}
