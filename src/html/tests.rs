use anyhow::Result;
use url::Url;

use super::{AutomaticLabs, LinkResolver, Segment, process_html};
use crate::content::Post;
use crate::markup::{Token, Tokenizer};

const MENTIONABLE_LABS: &[&str] = &["rails", "train"];

fn create_segments(html: &str, tagged_labs: &[&'static str]) -> Result<Vec<Segment>> {
    let post = Post {
        url: Url::parse("https://example.org/blog/post").ok(),
        home_url: Url::parse("https://example.org/").ok(),
        ..Default::default()
    };
    let labs = AutomaticLabs {
        on_mention: MENTIONABLE_LABS,
        from_tags: tagged_labs,
    };
    let body = process_html(
        html,
        &mut LinkResolver::new(&"/sub/".parse()?, &Default::default(), &post),
        labs,
    )?;
    Ok(body.segments)
}

fn render_html(html: &str) -> String {
    create_segments(html, &[])
        .unwrap()
        .into_iter()
        .filter_map(|segment| {
            if let Segment::Html(html) = segment {
                Some(html)
            } else {
                None
            }
        })
        .collect()
}

/// The text of the post, with `[NAME]` at the position of each lab.
fn render_outline(html: &str, tagged_labs: &[&'static str]) -> String {
    let mut outline = String::new();
    for segment in create_segments(html, tagged_labs).unwrap() {
        match segment {
            Segment::Html(html) => {
                for token in Tokenizer::new(&html) {
                    if let Token::Text(text) = token {
                        outline += &format!("{text} ");
                    }
                }
            }
            Segment::Lab(tag) => outline += &format!("[{}] ", tag.name),
        }
    }
    outline.trim_end().to_owned()
}

#[test]
fn process_html_removes_every_script_vector() {
    for malicious_html in [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "<a href=' jAvA\tscript:alert(1)'>x</a>",
        "<a href='data:text/html,alert(1)'>x</a>",
        "<img srcset='javascript:alert(1) 2x'>",
        "<video poster='javascript:alert(1)' onplay=alert(1)><source src='vbscript:alert(1)'></video>",
        "<blockquote cite='javascript:alert(1)'>x</blockquote>",
        "<svg><a xlink:href='javascript:alert(1)'>x</a><style>alert(1)</style></svg>",
        "<iframe src='javascript:alert(1)'></p><script>alert(1)</script><img src=x onerror=alert(1)></iframe>",
        "<a class=fieldlab-lab href='/labs/latency/?onclick=alert(1)'>x</a><input type=image onfocus=alert(1)>",
        "<iframe srcdoc='alert(1)'></iframe><object data='alert(1)'></object><form action='alert(1)'></form>",
        "<pre style='background-color:url(alert(1));position:fixed'>x</pre>",
        "<fieldlab-latency onclick=alert(1) style='alert(1)'></fieldlab-latency>",
    ] {
        let output = format!("{:?}", create_segments(malicious_html, &[]).unwrap());
        assert!(
            !output.contains("alert") && !output.contains("fixed"),
            "{output}"
        );
    }
}

#[test]
fn process_html_retains_escaping_in_text_and_attributes() {
    let html = render_html(
        "<h2 id='a\"><b>'>&lt;i&gt;</h2><img alt='\"><script>&amp;lt;'><pre><code class='language-x'>&lt;b&gt;</code></pre>",
    );
    assert!(
        !html.contains("<b>") && !html.contains("<i>") && !html.contains("<script"),
        "{html}"
    );
    assert!(html.contains("&amp;lt;"), "{html}");
}

#[test]
fn process_html_retains_footnotes_tables_and_video() {
    let footnote = r##"<sup id="fnref:1"><a href="#fn:1" class="footnote-ref" role="doc-noteref">1</a></sup>"##;
    assert_eq!(render_html(footnote), footnote);
    assert_eq!(
        render_html("<table class=site-header><tfoot><tr><td colspan=2>x</table>"),
        r#"<div class="scroll" tabindex="0"><table><tfoot><tr><td colspan="2">x</td></tr></tfoot></table></div>"#
    );
    assert_eq!(
        render_html(
            "<video controls muted autoplay playsinline preload=metadata aria-label=Film src=/posts/a.mp4></video>"
        ),
        r#"<video controls="" muted="" playsinline="" preload="metadata" aria-label="Film" src="https://example.org/posts/a.mp4"></video>"#
    );
}

#[test]
fn heading_gets_unique_anchor_and_retains_explicit_id() {
    let html = render_html("<h1>Same <em>name</em></h1><h2>Same name</h2><h3 id=Kept>x</h3>");
    assert!(
        html.starts_with(
            r##"<h2 id="same-name">Same <em>name</em><a class="anchor" href="#same-name""##
        ),
        "{html}"
    );
    assert!(
        html.contains(r#"<h2 id="same-name-"#) && html.contains(r##"href="#Kept""##),
        "{html}"
    );
}

#[test]
fn inline_color_requires_background_and_gets_minimum_contrast() {
    let block = "<pre style='color:#eee;background-color:#000'><span style='display:flex;color:#007f7f'>x</span></pre>";
    assert_eq!(
        render_html(block),
        r#"<pre style="color:#eeeeee;background-color:#000000" tabindex="0"><span style="color:#078383">x</span></pre>"#
    );
    assert_eq!(
        render_html("<pre><span style='color:#fff;font-weight:bold'>x</span></pre>"),
        r#"<pre tabindex="0"><span style="font-weight:bold">x</span></pre>"#
    );
    assert_eq!(
        render_html("<span style='color:#000'>x</span>"),
        "<span>x</span>"
    );
}

#[test]
fn urls_resolve_to_original_site_except_lab_links() {
    for (href, expected) in [
        ("/posts/a.png", "https://example.org/posts/a.png"),
        (
            "next?a=1&amp;b=2",
            "https://example.org/blog/next?a=1&amp;b=2",
        ),
        ("#fn:1", "#fn:1"),
        ("/labs/rails", "/sub/labs/rails/"),
        (
            "/labs/latency/?rate=2#guide",
            "/sub/labs/latency/?rate=2#guide",
        ),
        ("/labs", "/sub/labs/"),
        ("https://example.org/labs/latency", "/sub/labs/latency/"),
        (
            "https://example.org/labs/chemistry",
            "https://example.org/labs/chemistry",
        ),
        (
            "//elsewhere.example/labs/latency",
            "https://elsewhere.example/labs/latency",
        ),
        ("/labs/plan.pdf", "https://example.org/labs/plan.pdf"),
    ] {
        assert_eq!(
            render_html(&format!("<a href=\"{href}\">x</a>")),
            format!("<a href=\"{expected}\">x</a>")
        );
    }
    assert!(render_html("<img srcset='/w_1,h_2/a.png 1x,b.png, c.png 2x'>").contains(
        "https://example.org/w_1,h_2/a.png 1x, https://example.org/blog/b.png, https://example.org/blog/c.png 2x"
    ));
}

#[test]
fn iframe_becomes_labelled_link() {
    assert_eq!(
        render_html("<IFRAME src='//video.example/embed/1?a&b' title='A <talk>'></IFRAME>"),
        r#"<a class="fieldlab-frame" href="https://video.example/embed/1?a&amp;b">A &lt;talk&gt; on video.example</a>"#
    );
}

#[test]
fn go_block_displays_highlighted_source() {
    // `package main`, then `// <b>`.
    let html = render_html("<div data-runnable-go='cGFja2FnZSBtYWluCi8vIDxiPgo='></div>");
    assert!(
        html.contains(r#"<span class="keyword">package</span>"#)
            && html.contains("&lt;b&gt;")
            && html.contains("not run"),
        "{html}"
    );
    assert!(render_html("<div data-runnable-go='?'></div>").contains("could not be decoded"));
}

#[test]
fn placement_inserts_mentioned_lab_once_at_section_end() {
    let link = "<a href=/labs/rails>see</a>";
    for (html, expected) in [
        (
            format!("<h2>A</h2>{link}<h3>B</h3><h2>C</h2>{link}"),
            "A see B [rails] C see",
        ),
        (
            format!("<h2>A</h2><h3>B</h3>{link}<blockquote><h2>Q</h2></blockquote><h3>C</h3>"),
            "A B see Q [rails] C",
        ),
        (format!("{link}<h2>A</h2>a<h2>B</h2>"), "see A a [rails] B"),
        (format!("{link}<p>end</p>"), "see end [rails]"),
        (
            "<h2>A</h2><code>/labs/train</code><div class=footnotes>note</div>".to_owned(),
            "A /labs/train [train] note",
        ),
    ] {
        assert_eq!(render_outline(&html, &[]), expected);
    }
}

#[test]
fn placement_ignores_similar_paths() {
    for html in [
        "/api/labs/train",
        "/labs/trainer",
        "https://other.example/labs/train",
        "<a href='https://other.example/labs/train'>x</a>",
    ] {
        assert!(!render_outline(html, &[]).contains('['), "{html}");
    }
}

#[test]
fn placement_appends_tagged_lab_unless_present() {
    assert_eq!(
        render_outline("<h2>A</h2>/labs/rails<h2>B</h2>", &["rails", "train"]),
        "A /labs/rails [rails] B [train]"
    );
}

#[test]
fn placement_moves_lab_after_its_paragraph() {
    assert_eq!(
        render_outline(
            "<p>a<fieldlab-latency rate=2></fieldlab-latency>b</p>c",
            &["latency"]
        ),
        "ab [latency] c"
    );
    assert_eq!(
        render_html("<p><fieldlab-latency></fieldlab-latency></p>"),
        ""
    );
}

#[test]
fn process_html_enforces_limits_at_exact_boundaries() {
    let format_attributes = |count: usize| {
        (0..count)
            .map(|index| format!(" a{index}='x y'"))
            .collect::<String>()
    };
    let get_error = |html: String| {
        create_segments(&html, &[])
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default()
    };
    assert_eq!(get_error("<div>".repeat(256)), "");
    assert!(get_error("<div>".repeat(257)).contains("nested"));
    assert!(get_error("<div>".repeat(500_001)).contains("500,000 HTML elements"));
    assert!(get_error("<div>".repeat(500_000)).contains("nested"));
    assert_eq!(get_error(format!("<p{}>", format_attributes(256))), "");
    assert!(get_error(format!("<p{}>", format_attributes(257))).contains("attributes"));
    assert!(
        get_error(format!(
            "<!-- <a x=\" --></p{}>\"",
            format_attributes(500_000)
        ))
        .contains("attributes")
    );
    let repeat_lab_element = |count| "<fieldlab-latency></fieldlab-latency>".repeat(count);
    assert!(
        get_error(repeat_lab_element(50)).is_empty()
            && get_error(repeat_lab_element(51)).contains("51 lab elements; the maximum is 50")
    );
    let unclosed: String = (0..200).map(|index| format!("<b id={index}>")).collect();
    assert!(get_error(format!("<p>{unclosed}{}", "<p>x".repeat(40_000))).contains("more elements"));
    assert_eq!(
        get_error("<p>x".repeat(40_000) + "<ul>" + &"<li>x".repeat(1_000)),
        ""
    );
}
