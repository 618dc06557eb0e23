//! Minifies the scripts and styles of the bundle.

use anyhow::{Result, anyhow, bail};
use lightningcss::stylesheet::{ParserOptions, PrinterOptions, StyleSheet};
use oxc_allocator::Allocator;
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_minifier::{Minifier, MinifierOptions};
use oxc_parser::Parser;
use oxc_span::SourceType;

/// Minifies an ES module.
pub fn minify_js(source: &str) -> Result<String> {
    let allocator = Allocator::default();
    let mut parsed = Parser::new(&allocator, source, SourceType::mjs()).parse();
    if let Some(error) = parsed.diagnostics.first() {
        bail!("invalid JavaScript: {error}");
    }
    let minified =
        Minifier::new(MinifierOptions::default()).minify(&allocator, &mut parsed.program);
    let generated = Codegen::new()
        .with_options(CodegenOptions::minify())
        .with_scoping(minified.scoping)
        .with_private_member_mappings(minified.class_private_mappings)
        .build(&parsed.program);
    Ok(generated.code)
}

/// Prints a style sheet in its shortest form, without merging or reordering rules.
pub fn minify_css(source: &str) -> Result<String> {
    let style_sheet = StyleSheet::parse(source, ParserOptions::default())
        .map_err(|error| anyhow!("invalid CSS: {error}"))?;
    let options = PrinterOptions {
        minify: true,
        ..PrinterOptions::default()
    };
    Ok(style_sheet.to_css(options)?.code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn minify_js_removes_comments_but_not_similar_text_in_strings() {
        let minified = minify_js("// comment\nexport const text = `a\n  // b`;").unwrap();
        assert!(
            !minified.contains("comment") && minified.contains("  // b"),
            "{minified}"
        );
    }

    #[test]
    fn minify_css_retains_light_dark_and_container_queries() {
        let source = "/* comment */ @container lab (width >= 560px) { a { color: light-dark(red, #123456) } }";
        assert_eq!(
            minify_css(source).unwrap(),
            "@container lab (width>=560px){a{color:light-dark(red,#123456)}}"
        );
    }

    #[test]
    fn minifiers_reject_syntax_errors() {
        assert!(minify_js("const = 1").is_err());
        assert!(minify_css("a..b { color: red }").is_err());
    }
}
