//! Rejects markup on which ammonia's time or memory would be disproportionate to the input size.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::{Attribute, QualName, local_name, ns, parse_fragment};
use kit_model::format::format_count;

use super::attribute_limit::{MAX_ATTRIBUTES, has_too_many_attributes};

/// Each lab element costs one simulation run at build time.
pub const MAX_LABS_PER_POST: usize = 50;
const MAX_NESTING_DEPTH: usize = 256;
/// Limits are checked between chunks, so the parser overshoots one by at most a chunk.
const CHUNK_BYTES: usize = 2_048;
/// ammonia's tree takes about 400 bytes for each element and its text.
const MAX_ELEMENTS: usize = 500_000;
const LARGE_POST_BYTES: usize = 500_000;

/// Large posts are parsed one at a time, so that peak memory does not grow with the number of
/// cores. The holder must not call rayon, which could run another large post on the same thread.
pub fn lock_if_large(text: &str) -> Option<MutexGuard<'static, ()>> {
    static LARGE_POST: Mutex<()> = Mutex::new(());
    (text.len() > LARGE_POST_BYTES)
        .then(|| LARGE_POST.lock().unwrap_or_else(PoisonError::into_inner))
}

pub fn check_element_count(element_count: usize) -> Result<()> {
    ensure!(
        element_count <= MAX_ELEMENTS,
        "post exceeds the limit of {} HTML elements",
        format_count(MAX_ELEMENTS as u64)
    );
    Ok(())
}

/// Fails if `html` exceeds the limit on elements, attributes or nesting depth.
pub fn check_html_limits(html: &str) -> Result<()> {
    if html.len() > MAX_ELEMENTS {
        let is_start_tag = |offset: &usize| !html[*offset..].starts_with("</");
        check_element_count(
            memchr::memchr_iter(b'<', html.as_bytes())
                .filter(is_start_tag)
                .count(),
        )?;
    }
    ensure!(
        !has_too_many_attributes(html.as_bytes()),
        "an HTML tag exceeds the limit of {MAX_ATTRIBUTES} attributes"
    );
    if is_trivially_within_limits(html) {
        return Ok(());
    }
    check_limits_by_parsing(html)
}

fn check_limits_by_parsing(html: &str) -> Result<()> {
    let context = QualName::new(None, ns!(html), local_name!("div"));
    let mut parser = parse_fragment(
        LimitSink::default(),
        Default::default(),
        context,
        Vec::new(),
        false,
    );
    // The parser's root and context elements do not count.
    let initial_element_count = parser.tokenizer.sink.sink.element_count.get();
    let mut remainder = html;
    while !remainder.is_empty() {
        let (chunk, after) = remainder.split_at(remainder.ceil_char_boundary(CHUNK_BYTES));
        parser.process(chunk.into());
        let sink = &parser.tokenizer.sink.sink;
        let element_count = sink.element_count.get() - initial_element_count;
        ensure!(
            sink.max_depth.get() <= MAX_NESTING_DEPTH + 1,
            "HTML is nested deeper than the limit of {MAX_NESTING_DEPTH} levels"
        );
        ensure!(
            element_count <= html.len(),
            "unclosed tags would create more elements than the HTML has bytes"
        );
        check_element_count(element_count)?;
        remainder = after;
    }
    Ok(())
}

/// A fast path that avoids the extra parse for most posts. It accepts only common elements that are
/// closed in order. The parser can then copy only a tag's own ancestors, which bounds its work.
fn is_trivially_within_limits(html: &str) -> bool {
    const MAX_FAST_PATH_DEPTH: usize = 32;
    let mut open_elements = Vec::new();
    let mut max_element_count = 0;
    let mut previous_end = 0;
    for start in memchr::memchr_iter(b'<', html.as_bytes()) {
        let Some((tag, _)) = html[start + 1..]
            .split_once('>')
            .filter(|_| start >= previous_end)
        else {
            return false;
        };
        previous_end = start + tag.len() + 2;
        // This `>` is certain to end the tag only if every quote opens or closes a value.
        let has_balanced_quotes = tag.split("=\"").enumerate().all(|(index, part)| {
            let after_value = if index == 0 {
                Some(part)
            } else {
                part.split_once('"').map(|(_, after)| after)
            };
            after_value.is_some_and(|text| !text.contains(['"', '\'', '=']))
        });
        match tag.split([' ', '\n']).next().unwrap_or_default() {
            _ if !has_balanced_quotes || open_elements.len() > MAX_FAST_PATH_DEPTH => return false,
            "br" | "br/" | "hr" | "hr/" | "img" => {}
            name @ ("a" | "b" | "blockquote" | "code" | "del" | "div" | "em" | "figcaption"
            | "figure" | "h1" | "h2" | "h3" | "h4" | "i" | "li" | "ol" | "p" | "pre"
            | "span" | "strong" | "sup" | "table" | "tbody" | "td" | "th" | "thead"
            | "tr" | "ul") => open_elements.push(name),
            other
                if other
                    .strip_prefix('/')
                    .is_some_and(|name| open_elements.pop() == Some(name)) => {}
            _ => return false,
        }
        // A table cell may create an implicit `tr` and `tbody`.
        max_element_count += open_elements.len() + 3;
    }
    max_element_count <= html.len()
}

/// A tree sink that builds no tree. It records only the element count and the maximum depth.
#[derive(Default)]
struct LimitSink {
    element_count: Cell<usize>,
    max_depth: Cell<usize>,
    document: RefCell<Option<Rc<Node>>>,
}

struct Node {
    name: QualName,
    depth: Cell<usize>,
    is_html_integration_point: bool,
}

impl LimitSink {
    fn create_leaf() -> Rc<Node> {
        Rc::new(Node {
            name: QualName::new(None, ns!(), local_name!("")),
            depth: Cell::new(0),
            is_html_integration_point: false,
        })
    }

    fn record_depth(&self, node: NodeOrText<Rc<Node>>, depth: usize) {
        if let NodeOrText::AppendNode(node) = node {
            node.depth.set(depth);
            self.max_depth.set(self.max_depth.get().max(depth));
        }
    }
}

impl TreeSink for LimitSink {
    type Handle = Rc<Node>;
    type Output = ();
    type ElemName<'a> = &'a QualName;

    fn create_element(&self, name: QualName, _: Vec<Attribute>, flags: ElementFlags) -> Rc<Node> {
        self.element_count.set(self.element_count.get() + 1);
        Rc::new(Node {
            name,
            depth: Cell::new(0),
            is_html_integration_point: flags.mathml_annotation_xml_integration_point,
        })
    }

    fn append(&self, parent: &Rc<Node>, child: NodeOrText<Rc<Node>>) {
        self.record_depth(child, parent.depth.get() + 1);
    }

    fn append_before_sibling(&self, sibling: &Rc<Node>, node: NodeOrText<Rc<Node>>) {
        self.record_depth(node, sibling.depth.get());
    }

    fn append_based_on_parent_node(
        &self,
        element: &Rc<Node>,
        _: &Rc<Node>,
        child: NodeOrText<Rc<Node>>,
    ) {
        self.record_depth(child, element.depth.get());
    }

    fn get_document(&self) -> Rc<Node> {
        self.document
            .borrow_mut()
            .get_or_insert_with(Self::create_leaf)
            .clone()
    }

    fn elem_name<'a>(&'a self, node: &'a Rc<Node>) -> &'a QualName {
        &node.name
    }

    fn is_mathml_annotation_xml_integration_point(&self, node: &Rc<Node>) -> bool {
        node.is_html_integration_point
    }

    fn create_comment(&self, _: StrTendril) -> Rc<Node> {
        Self::create_leaf()
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> Rc<Node> {
        Self::create_leaf()
    }

    fn get_template_contents(&self, template: &Rc<Node>) -> Rc<Node> {
        template.clone()
    }

    fn same_node(&self, a: &Rc<Node>, b: &Rc<Node>) -> bool {
        Rc::ptr_eq(a, b)
    }

    fn finish(self) {}
    fn parse_error(&self, _: Cow<'static, str>) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn add_attrs_if_missing(&self, _: &Rc<Node>, _: Vec<Attribute>) {}
    fn remove_from_parent(&self, _: &Rc<Node>) {}
    fn reparent_children(&self, _: &Rc<Node>, _: &Rc<Node>) {}
}

#[cfg(test)]
mod tests {

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    const TAG_NAMES: &[&str] = &[
        "a", "b", "code", "div", "em", "h2", "li", "p", "span", "table", "td", "tr", "ul",
    ];

    #[test]
    fn fast_path_accepts_only_html_that_the_parser_accepts() {
        let config = ProptestConfig {
            cases: 2_000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        };
        let accepted_count = Cell::new(0);
        proptest!(config, |(tags in vec((select(TAG_NAMES), 0..99), 1..=6))| {
            let start_tags = tags.iter().map(|(name, id)| format!("<{name} id=\"{id}\">some text"));
            let end_tags = tags.iter().rev().map(|(name, _)| format!("</{name}>"));
            let html = start_tags.chain(end_tags).collect::<String>().repeat(300);
            if is_trivially_within_limits(&html) {
                accepted_count.update(|count| count + 1);
                prop_assert!(check_limits_by_parsing(&html).is_ok());
            }
        });
        assert!(accepted_count.get() > 1_000);
    }

    #[test]
    fn fast_path_rejects_end_tag_inside_comment_or_attribute() {
        for hidden_end_tag in [
            "<div><!--</div>-->",
            "<div title=\"></div>\">",
            "<div title='></div>'>",
            "<div a=b=\" c=\"></div>\">",
        ] {
            assert!(
                !is_trivially_within_limits(&hidden_end_tag.repeat(300)),
                "{hidden_end_tag}"
            );
        }
    }
}
