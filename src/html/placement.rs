//! Decides at which offsets of a post its labs are inserted.

use super::body::{LabTag, Segment};

/// The names of the labs that are inserted into a post without an explicit element.
#[derive(Clone, Copy, Default)]
pub struct AutomaticLabs<'a> {
    /// Inserted at the end of the first section that mentions the lab's path.
    pub on_mention: &'a [&'static str],
    /// Inserted at the end of the post, because of its tags.
    pub from_tags: &'a [&'static str],
}

/// Collects the headings, mentions and lab elements of a post. Offsets are into the rewritten HTML.
pub struct LabPlacement<'a> {
    automatic_labs: AutomaticLabs<'a>,
    headings: Vec<HeadingPosition>,
    /// The first mention of each lab.
    mentions: Vec<Mention>,
    insertions: Vec<Insertion>,
    footnotes_offset: Option<usize>,
}

struct HeadingPosition {
    offset: usize,
    level: u8,
}

struct Mention {
    offset: usize,
    lab_name: &'static str,
}

struct Insertion {
    offset: usize,
    tag: LabTag,
}

impl<'a> LabPlacement<'a> {
    pub fn new(automatic_labs: AutomaticLabs<'a>) -> Self {
        Self {
            automatic_labs,
            headings: Vec::new(),
            mentions: Vec::new(),
            insertions: Vec::new(),
            footnotes_offset: None,
        }
    }

    pub fn record_heading(&mut self, offset: usize, level: u8) {
        self.headings.push(HeadingPosition { offset, level });
        // Footnotes that precede a heading do not mark the end of the post.
        self.footnotes_offset = None;
    }

    pub fn record_footnotes(&mut self, offset: usize) {
        self.footnotes_offset.get_or_insert(offset);
    }

    pub fn insert_lab(&mut self, offset: usize, tag: LabTag) {
        self.insertions.push(Insertion { offset, tag });
    }

    /// Records each `{prefix}labs/NAME` in `text` that is neither the suffix of a longer path nor
    /// the prefix of a longer name.
    pub fn record_mentions(&mut self, offset: usize, text: &str, prefix: &str) {
        if !text.contains('/') {
            return;
        }
        let is_name_character =
            |character: char| character.is_alphanumeric() || matches!(character, '-' | '_');
        for (index, matched) in text.match_indices("labs/") {
            let is_path_start = text[..index].strip_suffix(prefix).is_some_and(|before| {
                !before.ends_with(|last| is_name_character(last) || last == '/')
            });
            let name = text[index + matched.len()..]
                .split(|character| !is_name_character(character))
                .next();
            if is_path_start
                && let Some(&lab_name) = self
                    .automatic_labs
                    .on_mention
                    .iter()
                    .find(|lab| Some(**lab) == name)
                && self
                    .mentions
                    .iter()
                    .all(|mention| mention.lab_name != lab_name)
            {
                self.mentions.push(Mention { offset, lab_name });
            }
        }
    }

    /// Splits `html` at each lab. An automatic lab is skipped if the post already contains it.
    pub fn into_segments(mut self, html: String) -> Vec<Segment> {
        let post_end = self.footnotes_offset.unwrap_or(html.len());
        let mentioned_labs: Vec<_> = self
            .mentions
            .iter()
            .map(|mention| {
                (
                    self.find_section_end(mention.offset).unwrap_or(post_end),
                    mention.lab_name,
                )
            })
            .collect();
        let tagged_labs = self
            .automatic_labs
            .from_tags
            .iter()
            .map(|name| (post_end, *name));
        for (offset, name) in mentioned_labs.into_iter().chain(tagged_labs) {
            if self
                .insertions
                .iter()
                .all(|insertion| insertion.tag.name != name)
            {
                self.insert_lab(
                    offset,
                    LabTag {
                        name: name.to_owned(),
                        attributes: Vec::new(),
                    },
                );
            }
        }
        if self.insertions.is_empty() {
            return vec![Segment::Html(html)];
        }
        self.insertions.sort_by_key(|insertion| insertion.offset);
        let mut segments = Vec::new();
        let mut start = 0;
        for Insertion { offset, tag } in self.insertions {
            segments.extend([
                Segment::Html(html[start..offset].to_owned()),
                Segment::Lab(tag),
            ]);
            start = offset;
        }
        segments.push(Segment::Html(html[start..].to_owned()));
        segments
    }

    /// The end of the section that contains `offset`. Text before the first heading belongs to the
    /// first section. Returns `None` if the section extends to the end of the post.
    fn find_section_end(&self, offset: usize) -> Option<usize> {
        let index = self
            .headings
            .partition_point(|heading| heading.offset <= offset)
            .saturating_sub(1);
        let level = self.headings.get(index)?.level;
        self.headings[index + 1..]
            .iter()
            .find(|heading| heading.level <= level)
            .map(|heading| heading.offset)
    }
}
