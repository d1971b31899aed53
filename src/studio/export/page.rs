//! One HTML file that needs no server: the report, with the same scripts and styles that draw it here.

use std::borrow::Cow;

use askama::Template;
use serde::Serialize;

use super::Assets;
use crate::report::{Report, ReportView, log_text};

pub const PAGE_ASSETS: [&str; 8] = [
    "css/base.css",
    "css/controls.css",
    "css/components.css",
    "css/report.css",
    "css/report-log.css",
    "css/runs.css",
    "vendor/chart.js",
    "vendor/export.js",
];

#[derive(Template)]
#[template(path = "runs/export.html")]
struct ExportedPage {
    view: ReportView,
    styles: String,
    /// Without them, the page has the tables and logs as plain HTML.
    scripts: Vec<Cow<'static, str>>,
}

pub fn render(report: &Report, assets: Assets<'_>) -> String {
    let of_kind = |ending| PAGE_ASSETS.into_iter().filter(move |path| path.ends_with(ending)).filter_map(assets);
    ExportedPage { view: report.view(), styles: of_kind(".css").collect(), scripts: of_kind(".js").collect() }
        .to_string()
}

/// JSON that is safe inside a `<script>` element.
pub fn embedded_json(value: &impl Serialize) -> String {
    // In JSON a `<` can only be inside a string, where the escape means the same and cannot close the tag.
    serde_json::json!(value).to_string().replace('<', "\\u003c")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::table::Unit;
    use crate::engine::{Simulation, Table};
    use crate::report::{NotableFight, SampleLog};

    #[test]
    fn a_build_without_npm_exports_the_tables_and_logs_with_no_script() {
        let table = |title| [(String::new(), Table::new(title, "").column("a", "A", Unit::Text))].into();
        let log =
            Simulation::built_in(&json!({"sides": [{"fighters": [{"name": "<b>"}]}, {"fighters": [{}]}]})).replay(1, 0);
        let report = Report {
            tables: table("Outcomes"),
            setup: table("Fighters"),
            notable: vec![NotableFight { label: "Typical".to_owned(), trial: 0 }],
            logs: vec![SampleLog { label: "Typical".to_owned(), log }],
            ..Report::new("Duel", "Even.")
        };
        let html = render(&report, &|_| None);
        assert!(!html.contains("script>") && !html.contains("<b>"));
        assert!(
            ["Even.", "<caption>Outcomes", "<caption>Fighters", "Round 1"].iter().all(|it| html.contains(it)),
            "{html}"
        );
    }
}
