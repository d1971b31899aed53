//! A model's Markdown as HTML that runs nothing and loads nothing.

use std::collections::HashSet;
use std::sync::LazyLock;

use ammonia::{Builder, UrlRelative};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// Deeper quotes and lists are flattened, since an HTML parser slows down with the square of the depth.
const DEEPEST: usize = 16;
/// An answer sits under the page's third level of headings.
const HEADING: HeadingLevel = HeadingLevel::H4;

static SANITIZER: LazyLock<Builder<'static>> = LazyLock::new(|| {
    let mut builder = Builder::default();
    builder
        .rm_tags(["img"])
        .url_schemes(HashSet::from(["http", "https"]))
        .url_relative(UrlRelative::Deny)
        .link_rel(Some("noopener noreferrer nofollow"))
        // A table that is too wide scrolls, which a keyboard can do only if it takes the focus.
        .set_tag_attribute_value("table", "tabindex", "0");
    builder
});

/// HTML in the Markdown is shown as text, and an image as its description.
pub fn to_html(markdown: &str) -> String {
    let mut depth = 0;
    let is_shallow = |event: &Event<'_>| match event {
        Event::Start(_) => {
            depth += 1;
            depth <= DEEPEST
        }
        Event::End(_) => {
            depth -= 1;
            depth < DEEPEST
        }
        _ => true,
    };
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, parser.filter(is_shallow).filter_map(tame));
    SANITIZER.clean(&html).to_string()
}

fn tame(event: Event<'_>) -> Option<Event<'_>> {
    Some(match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => return None,
        Event::Start(Tag::Heading { .. }) => {
            Event::Start(Tag::Heading { level: HEADING, id: None, classes: Vec::new(), attrs: Vec::new() })
        }
        Event::End(TagEnd::Heading(_)) => Event::End(TagEnd::Heading(HEADING)),
        other => other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_keeps_its_shape() {
        let html = to_html("# Verdict\n\n**Bold**\n\n| a |\n|--:|\n| 1 |");
        assert!(html.starts_with("<h4>Verdict</h4>\n<p><strong>Bold</strong></p>"), "{html}");
        assert!(html.contains("<td>1</td>"), "{html}");
    }

    #[test]
    fn nothing_runs_loads_or_leads_into_this_site() {
        let html = to_html(
            "<script>alert(1)</script>\n\n![a chart](https://example.test/a.png) <img src=x onerror=alert(1)> \
             [run](javascript:alert(1)) [out](/logout) [far](//example.test)",
        );
        assert!(html.contains("&lt;script&gt;") && html.contains("a chart"), "{html}");
        assert!(["<script", "<img", "href", "example.test"].iter().all(|it| !html.contains(it)), "{html}");
    }

    #[test]
    fn endless_nesting_is_flattened() {
        let html = to_html(&format!("{} deep", ">".repeat(50_000)));
        assert_eq!(html.matches("<blockquote>").count(), DEEPEST);
        assert!(html.contains("deep"));
    }
}
