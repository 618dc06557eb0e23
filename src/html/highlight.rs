//! Syntax highlighting by class, so that one page serves both themes.

use std::sync::LazyLock;

use html_escape::encode_text_to_string;
use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

/// Grammar matching is superlinear in line length, so data and minified code are not highlighted.
const MAX_LINE_BYTES: usize = 2_000;
const MAX_BLOCK_BYTES: usize = 200_000;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);

/// The first of these to match any scope of a token gives its class.
static SCOPE_CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    [
        ("comment", "comment"),
        ("string", "string"),
        ("constant", "constant"),
        ("keyword.operator", ""),
        ("keyword", "keyword"),
        ("storage", "keyword"),
        ("entity.name", "name"),
    ]
    .into_iter()
    .filter_map(|(scope, class)| Some((Scope::new(scope).ok()?, class)))
    .collect()
});

/// Renders `code` as HTML. An unknown `language` gives escaped plain text.
pub fn highlight_code(code: &str, language: &str) -> String {
    render_spans(code, language).unwrap_or_else(|| html_escape::encode_text(code).into_owned())
}

fn render_spans(code: &str, language: &str) -> Option<String> {
    if code.len() > MAX_BLOCK_BYTES || code.lines().any(|line| line.len() > MAX_LINE_BYTES) {
        return None;
    }
    let mut parser = ParseState::new(SYNTAXES.find_syntax_by_token(language)?);
    let mut scopes = ScopeStack::new();
    let mut html = String::new();
    for line in code.split_inclusive('\n') {
        for (range, operation) in
            ScopeRangeIterator::new(&parser.parse_line(line, &SYNTAXES).ok()?, line)
        {
            scopes.apply(operation).ok()?;
            if range.is_empty() {
                continue;
            }
            let is_active = |prefix: &Scope| {
                scopes
                    .as_slice()
                    .iter()
                    .any(|scope| prefix.is_prefix_of(*scope))
            };
            let class = SCOPE_CLASSES
                .iter()
                .find(|(scope, _)| is_active(scope))
                .map_or("", |(_, class)| class);
            if class.is_empty() {
                encode_text_to_string(&line[range], &mut html);
            } else {
                html += &format!(
                    "<span class=\"{class}\">{}</span>",
                    html_escape::encode_text(&line[range])
                );
            }
        }
    }
    Some(html)
}
