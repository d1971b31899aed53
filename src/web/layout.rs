//! What `templates/base.html` needs, and the tags that a page adds to it.

use std::convert::Infallible;

use askama::filters::Safe;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::Serialize;

use super::Access;
use super::assets::{self, ChartJs};
use super::revision::RevisionAtStart;
use crate::studio::export::embedded_json;

/// The navigation: each section's name, its path, who sees it, and other paths that belong to it.
const SECTIONS: [(&str, &str, Access, &[&str]); 9] = [
    ("Simulator", "/", Access::Guest, &[]),
    ("Lab", "/lab", Access::Owner, &[]),
    ("Library", "/library", Access::Owner, &[]),
    ("Rules", "/rules", Access::Owner, &[]),
    ("Games", "/games", Access::Owner, &["/language"]),
    ("Targets", "/targets", Access::Owner, &[]),
    ("History", "/history", Access::Owner, &["/runs"]),
    ("Snapshots", "/snapshots", Access::Owner, &["/journal"]),
    ("Playtester", "/playtester", Access::Owner, &["/analyses", "/prompts"]),
];

/// The owner's sections that a static site has too.
const PUBLISHED: [&str; 2] = ["/lab", "/rules"];

/// An extractor. Every page's template has one in a field named `layout`.
#[derive(Clone)]
pub struct Layout {
    pub title: String,
    /// Of the workspace that the page shows. Only the owner has one.
    pub revision: Option<u64>,
    path: String,
    access: Access,
    /// Whether the page is part of a static site.
    pub is_published: bool,
}

pub struct NavLink {
    pub label: &'static str,
    pub href: &'static str,
    pub is_current: bool,
}

impl<S: Sync> FromRequestParts<S> for Layout {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self {
            title: String::new(),
            revision: parts.extensions.get().map(|&RevisionAtStart(revision)| revision),
            path: parts.uri.path().to_owned(),
            access: Access::granted(&parts.extensions),
            is_published: false,
        })
    }
}

impl Layout {
    pub fn published(path: &str) -> Self {
        Self { title: String::new(), revision: None, path: path.to_owned(), access: Access::Guest, is_published: true }
    }

    pub fn has_lab(&self) -> bool {
        self.is_owner() || self.is_published
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    pub fn is_owner(&self) -> bool {
        self.access == Access::Owner
    }

    pub fn offers_login(&self) -> bool {
        !self.is_owner() && !self.is_published && self.path != "/login"
    }

    pub fn nav(&self) -> Vec<NavLink> {
        let is_under =
            |root: &str| self.path.strip_prefix(root).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        let visible = SECTIONS
            .into_iter()
            .filter(|(_, path, needed, _)| self.access >= *needed || (self.is_published && PUBLISHED.contains(path)));
        visible
            .map(|(label, href, _, others)| NavLink {
                label,
                href,
                is_current: is_under(href) || others.iter().any(|root| is_under(root)),
            })
            .collect()
    }

    pub fn asset(&self, path: &str) -> String {
        assets::url(path)
    }

    pub fn style(&self, path: &'static str) -> Safe<String> {
        Safe(format!(r#"<link rel="stylesheet" href="{}">"#, assets::url(path)))
    }

    pub fn script(&self, path: &'static str) -> Safe<String> {
        Safe(format!(r#"<script type="module" src="{}"></script>"#, assets::url(path)))
    }

    /// Defines the global `Chart` before any module runs.
    pub fn chart_js(&self) -> Safe<String> {
        Safe(match assets::chart_js() {
            ChartJs::Embedded => format!(r#"<script src="{}"></script>"#, assets::url(assets::CHART_JS_PATH)),
            ChartJs::Cdn { url, integrity } => {
                format!(r#"<script src="{url}" integrity="{integrity}" crossorigin="anonymous"></script>"#)
            }
        })
    }

    /// What a page needs for `js/writing/`, which loads CodeMirror only if this build has it.
    pub fn source_editor(&self) -> Safe<String> {
        let mark = |_| format!(r#"<meta name="has-editor" content="{}">"#, assets::url("vendor/editor.js"));
        let mark = assets::bundle("editor.js").map(mark).unwrap_or_default();
        Safe(format!("{mark}{}{}", self.style("css/playtester.css").0, self.style("css/writing.css").0))
    }

    /// Hands `value` to the page's scripts, which get it with `readData(id)`.
    pub fn data(&self, id: &'static str, value: impl Serialize) -> Safe<String> {
        Safe(format!(r#"<script type="application/json" id="{id}">{}</script>"#, embedded_json(&value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(path: &str, access: Access) -> Layout {
        Layout { title: String::new(), revision: None, path: path.into(), access, is_published: false }
    }

    #[test]
    fn embedded_data_cannot_close_its_tag() {
        let tag = layout("/", Access::Owner).data("data", "</script><!--").0;
        assert_eq!(tag, r#"<script type="application/json" id="data">"\u003c/script>\u003c!--"</script>"#);
    }

    #[test]
    fn the_navigation_marks_one_section_and_hides_what_is_out_of_reach() {
        let nav = layout("/library/3d6", Access::Owner).nav();
        assert_eq!(nav.iter().filter(|link| link.is_current).map(|link| link.label).collect::<Vec<_>>(), ["Library"]);
        assert_eq!(layout("/", Access::Guest).nav().len(), 1);
        assert!(layout("/login", Access::Open).nav().is_empty());
    }
}
