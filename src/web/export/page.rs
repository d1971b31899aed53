//! One HTML file that needs no server: the report, with the same scripts and styles that draw it here.

use std::borrow::Cow;

use askama::Template;

use crate::app::AppError;
use crate::report::{Report, ReportView, log_text};
use crate::web::assets;
use crate::web::layout::embedded_json;

const STYLES: [&str; 6] =
    ["css/base.css", "css/controls.css", "css/components.css", "css/report.css", "css/report-log.css", "css/runs.css"];
const SCRIPTS: [&str; 2] = ["chart.js", "export.js"];

#[derive(Template)]
#[template(path = "runs/export.html")]
struct ExportedPage {
    view: ReportView,
    styles: String,
    /// Without them, the page has the tables and logs as plain HTML.
    scripts: Vec<Cow<'static, str>>,
}

pub fn render(report: &Report) -> Result<String, AppError> {
    render_with(report, SCRIPTS.into_iter().filter_map(assets::bundle).collect())
}

fn render_with(report: &Report, scripts: Vec<Cow<'static, str>>) -> Result<String, AppError> {
    let style = |path| assets::text(path).ok_or_else(|| AppError::internal(format!("static/{path} is missing")));
    let styles = STYLES.into_iter().map(style).collect::<Result<_, _>>()?;
    ExportedPage { view: report.view(), styles, scripts }.render().map_err(AppError::internal)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::table::Unit;
    use crate::engine::{Simulation, Table};
    use crate::report::{NotableFight, SampleLog};

    #[test]
    fn the_page_refers_to_nothing_outside_itself() {
        let html = render(&Report::new("</script><script>alert(1)", "<b>")).unwrap();
        assert!(!html.contains("<script>alert(1)") && !html.contains("<b>"));
        assert!(!html.contains("@import") && !html.contains(" src=") && !html.contains("/static/"));
        assert_eq!(html.matches("</script").count(), 3, "one for each of the template's own scripts");
    }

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
        let html = render_with(&report, Vec::new()).unwrap();
        assert!(!html.contains("script>") && !html.contains("<b>"));
        assert!(
            ["Even.", "<caption>Outcomes", "<caption>Fighters", "Round 1"].iter().all(|it| html.contains(it)),
            "{html}"
        );
    }
}
