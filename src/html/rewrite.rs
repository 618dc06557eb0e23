//! One pass over sanitized HTML that resolves URLs, adds anchors, highlights code and places labs.

use base64::Engine;
use html_escape::{decode_html_entities, encode_double_quoted_attribute, encode_text};
use url::{Url, form_urlencoded};

use super::body::{Body, Heading, LabTag};
use super::colors::{self, Color};
use super::highlight::highlight_code;
use super::links::LinkResolver;
use super::placement::{AutomaticLabs, LabPlacement};
use super::sanitize::{GO_SOURCE_ATTRIBUTE, IFRAME_PLACEHOLDER, LAB_LINK_CLASS};
use crate::content::create_slug;
use crate::markup::{StartTag, Token, Tokenizer, is_inline_element};
use crate::registry::{LAB_TAG_PREFIX, find_lab};

const MAX_EXCERPT_CHARS: usize = 160;
/// Enough text for the excerpt after its whitespace is collapsed.
const EXCERPT_BUFFER_BYTES: usize = MAX_EXCERPT_CHARS * 8;
/// About 230 English words, or 470 Chinese characters.
const READING_BYTES_PER_MINUTE: usize = 1_400;

pub fn rewrite_html(html: &str, resolver: &mut LinkResolver, labs: AutomaticLabs) -> Body {
    let mut rewriter = Rewriter {
        tokenizer: Tokenizer::new(html),
        resolver,
        output: String::with_capacity(html.len() * 9 / 8),
        open_elements: Vec::new(),
        code_background: None,
        heading_id: None,
        excluded_depth: None,
        pending_labs: Vec::new(),
        placement: LabPlacement::new(labs),
        text_bytes: 0,
        body: Body::default(),
    };
    while let Some(token) = rewriter.tokenizer.next() {
        match token {
            Token::Start(tag) => rewriter.handle_start_tag(tag),
            Token::End(name) => rewriter.handle_end_tag(name),
            Token::Text(text) => rewriter.handle_text(text),
        }
        // A lab element inside a paragraph or a list is moved after it.
        if !rewriter.pending_labs.is_empty() && rewriter.is_between_blocks() {
            for tag in rewriter.pending_labs.drain(..) {
                rewriter.placement.insert_lab(rewriter.output.len(), tag);
            }
        }
    }
    Body {
        segments: rewriter.placement.into_segments(rewriter.output),
        excerpt: truncate_excerpt(&rewriter.body.excerpt),
        reading_minutes: (rewriter.text_bytes + READING_BYTES_PER_MINUTE / 2)
            / READING_BYTES_PER_MINUTE,
        ..rewriter.body
    }
}

struct Rewriter<'a, 'post> {
    tokenizer: Tokenizer<'a>,
    resolver: &'a mut LinkResolver<'post>,
    output: String,
    open_elements: Vec<&'a str>,
    code_background: Option<Color>,
    heading_id: Option<String>,
    /// The index in `open_elements` of the outermost element that is excluded from the excerpt.
    excluded_depth: Option<usize>,
    pending_labs: Vec<LabTag>,
    placement: LabPlacement<'a>,
    text_bytes: usize,
    body: Body,
}

impl<'a> Rewriter<'a, '_> {
    fn handle_start_tag(&mut self, mut tag: StartTag<'a>) {
        if let Some(lab_tag) = self.parse_lab_tag(&tag) {
            if !self.resolver.is_lab_disabled(&lab_tag.name) {
                self.pending_labs.push(lab_tag);
            }
            return;
        }
        if matches!(tag.name, "pre" | "table") || !tag.is_void() && tag.is_footnote() {
            self.excluded_depth.get_or_insert(self.open_elements.len());
        }
        self.resolve_urls(&mut tag);
        self.filter_style(&mut tag);
        if tag.has_class("footnotes") && self.is_between_blocks() {
            self.placement.record_footnotes(self.output.len());
        }
        match tag.name {
            IFRAME_PLACEHOLDER => return self.write_iframe_link(&tag),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => self.prepare_heading(&mut tag),
            // A scrollable region must be focusable.
            "table" => self.output += "<div class=\"scroll\" tabindex=\"0\">",
            "pre" => tag.set_attribute("tabindex", "0"),
            "img" => self.prepare_image(&mut tag),
            "audio" | "video" => tag.set_attribute("controls", ""),
            "input" if tag.get_attribute("type") != Some("checkbox") => return,
            "input" => {
                tag.set_attribute("disabled", "");
                tag.set_attribute("aria-label", "Done");
            }
            "br" => self.separate_excerpt_words(),
            _ => {}
        }
        if let Some(id) = tag.get_attribute("id") {
            self.body.element_ids.insert(id.to_owned());
        }
        let go_source = tag.remove_attribute(GO_SOURCE_ATTRIBUTE);
        tag.write_html(&mut self.output);
        if !tag.is_void() {
            self.open_elements.push(tag.name);
        }
        if let Some(encoded) = go_source {
            self.write_go_source(&encoded);
        }
        self.highlight_code_block(&tag);
    }

    /// If `tag` starts a `pre > code` block with a language and no inline colors, consumes the
    /// block and writes it highlighted.
    fn highlight_code_block(&mut self, tag: &StartTag) {
        let language = tag
            .get_attribute("class")
            .into_iter()
            .flat_map(|classes| classes.split(' '))
            .find_map(|class| class.strip_prefix("language-"));
        if let (Some(language), [.., "pre", "code"], None) =
            (language, &self.open_elements[..], self.code_background)
        {
            let code = self.tokenizer.take_text();
            self.text_bytes += code.len();
            self.output += &highlight_code(&code, language.split(',').next().unwrap_or(language));
            self.handle_end_tag("code");
        }
    }

    fn handle_end_tag(&mut self, name: &str) {
        if name.starts_with(LAB_TAG_PREFIX) || name == IFRAME_PLACEHOLDER {
            return;
        }
        self.open_elements.pop();
        self.excluded_depth
            .take_if(|depth| *depth >= self.open_elements.len());
        match name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => self.write_heading_anchor(),
            "pre" => self.code_background = None,
            "p" if self.output.ends_with("<p>") => {
                self.output.truncate(self.output.len() - "<p>".len());
                return;
            }
            _ => {}
        }
        self.output
            .extend(["</", if name == "h1" { "h2" } else { name }, ">"]);
        if name == "table" {
            self.output += "</div>";
        }
        if !is_inline_element(name) && !matches!(name, "sub" | "sup") {
            self.separate_excerpt_words();
        }
    }

    fn handle_text(&mut self, text: &str) {
        self.placement.record_mentions(self.output.len(), text, "/");
        // An HTML parser drops a newline directly after `<pre>`, so a significant one is doubled.
        if text.starts_with('\n')
            && self.open_elements.last() == Some(&"pre")
            && self.output.ends_with("tabindex=\"0\">")
        {
            self.output.push('\n');
        }
        self.output += text;
        self.text_bytes += text.len();
        if self.can_extend_excerpt() && self.excluded_depth.is_none() {
            self.body.excerpt +=
                &decode_html_entities(&text[..text.floor_char_boundary(EXCERPT_BUFFER_BYTES)]);
        }
    }

    /// Recognizes a lab element, or the link that represents one in a generated feed.
    fn parse_lab_tag(&mut self, tag: &StartTag) -> Option<LabTag> {
        if let Some(name) = tag.name.strip_prefix(LAB_TAG_PREFIX) {
            return Some(LabTag {
                name: name.to_owned(),
                attributes: tag.to_owned_attributes(),
            });
        }
        let href = tag
            .get_attribute("href")
            .filter(|_| tag.has_class(LAB_LINK_CLASS))?;
        let (path, query) = href.split_once('?').unwrap_or((href, ""));
        let lab = find_lab(path.trim_end_matches('/').rsplit('/').next()?)?;
        self.tokenizer.skip_element();
        let attributes = form_urlencoded::parse(query.as_bytes())
            .into_owned()
            .filter(|(name, _)| lab.get_definition().has_param(name))
            .collect();
        Some(LabTag {
            name: lab.get_name().to_owned(),
            attributes,
        })
    }

    /// Replaces an iframe with a link, since a third-party frame could track users or run scripts.
    fn write_iframe_link(&mut self, tag: &StartTag) {
        let Some(src) = tag.get_attribute("src") else {
            return;
        };
        let host = Url::parse(src)
            .ok()
            .and_then(|url| Some(format!(" on {}", url.host_str()?)))
            .unwrap_or_default();
        let label = format!(
            "{}{host}",
            tag.get_attribute("title")
                .filter(|title| !title.trim().is_empty())
                .unwrap_or("Embedded content")
        );
        self.output += &format!(
            "<a class=\"fieldlab-frame\" href=\"{}\">{}</a>",
            encode_double_quoted_attribute(src),
            encode_text(&label)
        );
    }

    fn prepare_image(&mut self, tag: &mut StartTag) {
        tag.set_attribute(
            "alt",
            tag.get_attribute("alt").unwrap_or_default().to_owned(),
        );
        tag.set_attribute("loading", "lazy");
        let is_sized = tag
            .get_attribute("width")
            .or(tag.get_attribute("height"))
            .is_some();
        if !is_sized
            && let Some(size) = tag
                .get_attribute("src")
                .and_then(|src| self.resolver.read_image_size(src))
        {
            tag.set_attribute("width", size.width.to_string());
            tag.set_attribute("height", size.height.to_string());
        }
    }

    fn resolve_urls(&mut self, tag: &mut StartTag) {
        let is_iframe = tag.name == IFRAME_PLACEHOLDER;
        let is_image = tag.name == "img";
        tag.attributes.retain_mut(|(name, value)| {
            let resolved = match *name {
                "href" => self.resolver.resolve_link(value).inspect(|url| {
                    self.placement.record_mentions(
                        self.output.len(),
                        url,
                        self.resolver.base_url.get_path(),
                    );
                }),
                // Scripts do not run in an `img`, even in SVG.
                "src" if is_image && value.trim_start().starts_with("data:image/") => return true,
                "src" if !is_iframe => self
                    .resolver
                    .resolve_media(value)
                    .inspect(|url| self.body.media_urls.push(url.clone())),
                "cite" | "src" => self.resolver.resolve_link(value),
                "poster" => self.resolver.resolve_media(value),
                "srcset" => self.resolver.resolve_srcset(value),
                _ => return true,
            };
            let Some(url) = resolved else { return false };
            *value = url.into();
            true
        });
    }

    fn filter_style(&mut self, tag: &mut StartTag) {
        let Some(style) = tag.remove_attribute("style") else {
            return;
        };
        if tag.name == "pre" {
            self.code_background = colors::parse_background(&style);
        }
        let style = colors::filter_style(&style, self.code_background);
        if !style.is_empty() {
            tag.set_attribute("style", style);
        }
    }

    fn prepare_heading(&mut self, tag: &mut StartTag) {
        let level = tag.name.as_bytes()[1] - b'0';
        // The page has its own first-level heading.
        if level == 1 {
            tag.name = "h2";
        }
        let id = self.choose_heading_id(tag);
        if self.is_between_blocks() {
            self.placement.record_heading(self.output.len(), level);
            self.body.headings.push(Heading {
                level: level.max(2),
                id: id.clone(),
                text: self.tokenizer.clone().take_text_without_footnotes(),
            });
        }
        tag.set_attribute("id", id.clone());
        self.heading_id = (!self.open_elements.contains(&"a")).then_some(id);
    }

    /// A unique id, based on the `id` of `tag` or else on the heading's text.
    fn choose_heading_id(&self, tag: &StartTag) -> String {
        let base_id = match tag.get_attribute("id") {
            Some(id) if !id.is_empty() => id.to_owned(),
            _ => create_slug(&self.tokenizer.clone().take_text()),
        };
        let base_id = if base_id.is_empty() {
            "section".to_owned()
        } else {
            base_id
        };
        // The first 19 duplicates are numbered as on GitHub. Later ones skip ahead, to avoid
        // quadratic time.
        let numbers = (1..20).chain(self.body.element_ids.len()..);
        std::iter::once(base_id.clone())
            .chain(numbers.map(|number| format!("{base_id}-{number}")))
            .find(|id| !self.body.element_ids.contains(id))
            .unwrap_or_default()
    }

    fn write_heading_anchor(&mut self) {
        if let Some(id) = self.heading_id.take() {
            let id = encode_double_quoted_attribute(&id);
            self.output += &format!(
                "<a class=\"anchor\" href=\"#{id}\" aria-label=\"Link to this section\"></a>"
            );
        }
    }

    /// Displays the source of a Go program that the original site runs. `encoded` is base64.
    fn write_go_source(&mut self, encoded: &str) {
        self.output += &match base64::engine::general_purpose::STANDARD.decode(encoded.trim()) {
            Ok(source) => format!(
                "<figure><pre tabindex=\"0\"><code class=\"language-go\">{}</code></pre><figcaption>Go source. It is not run on this page.</figcaption></figure>",
                highlight_code(&String::from_utf8_lossy(&source), "go")
            ),
            Err(_) => {
                "<p class=\"missing\">The Go program that belongs here could not be decoded.</p>"
                    .to_owned()
            }
        };
    }

    fn is_between_blocks(&self) -> bool {
        self.open_elements
            .iter()
            .all(|name| matches!(*name, "article" | "div" | "section"))
    }

    fn can_extend_excerpt(&self) -> bool {
        self.body.excerpt.len() < EXCERPT_BUFFER_BYTES
    }

    fn separate_excerpt_words(&mut self) {
        if self.can_extend_excerpt() {
            self.body.excerpt.push(' ');
        }
    }
}

fn truncate_excerpt(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(MAX_EXCERPT_CHARS) {
        Some((end, _)) => format!(
            "{}…",
            text[..end]
                .rsplit_once(' ')
                .map_or(&text[..end], |(prefix, _)| prefix)
        ),
        None => text,
    }
}
