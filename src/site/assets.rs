//! The parts of the bundle that pages refer to.

use std::collections::HashMap;

/// The page shell, and the content-hashed routes of the scripts and styles.
#[derive(Clone)]
pub struct PageAssets {
    pub shell: PageShell,
    pub icon: String,
    pub site_css: String,
    pub site_js: String,
    pub search_js: String,
    /// The styles that all labs share.
    pub kit_css: String,
    /// Each lab's own styles, by lab name.
    pub lab_css: HashMap<&'static str, String>,
}

/// `index.html`, split at its three slots: the root element's attributes, the head and the body.
#[derive(Clone)]
pub struct PageShell {
    before_attributes: String,
    before_head: String,
    before_body: String,
    after_body: String,
}

impl PageShell {
    pub const BODY_SLOT: &str = "<!--body-->";

    /// Returns `None` if `html` lacks a slot.
    pub fn parse(html: &str) -> Option<Self> {
        let (before_attributes, remainder) = html.split_once("lang=\"en\"")?;
        let (before_head, remainder) = remainder.split_once("<!--head-->")?;
        let (before_body, after_body) = remainder.split_once(Self::BODY_SLOT)?;
        // Trunk leaves an empty line for each link that it removes.
        let lines: Vec<_> = before_body
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect();
        Some(Self {
            before_attributes: before_attributes.to_owned(),
            before_head: before_head.to_owned(),
            before_body: lines.join("\n"),
            after_body: after_body.to_owned(),
        })
    }

    /// Returns a complete document. Each argument is HTML.
    pub fn fill_slots(&self, root_attributes: &str, head: &str, body: &str) -> String {
        [
            &self.before_attributes,
            root_attributes,
            &self.before_head,
            head,
            &self.before_body,
            body,
            &self.after_body,
        ]
        .concat()
    }
}
