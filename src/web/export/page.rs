//! One HTML file that needs no server: the report, with the same scripts and styles that draw it here.

use askama::Template;
use serde_json::json;

use super::bundle;
use crate::app::AppError;
use crate::report::{Report, ReportView};
use crate::web::assets::{self, ChartJs};
use crate::web::layout::embedded_json;

const STYLES: [&str; 6] =
    ["css/base.css", "css/controls.css", "css/components.css", "css/report.css", "css/report-log.css", "css/runs.css"];
const ENTRY: &str = "js/runs/read-only.js";

#[derive(Template)]
#[template(path = "runs/export.html")]
struct ExportedPage {
    view: ReportView,
    data: String,
    styles: String,
    import_map: String,
    chart_js: ChartJs,
}

pub fn render(report: &Report) -> Result<String, AppError> {
    let view = report.view();
    let page = ExportedPage {
        data: embedded_json(&view),
        view,
        styles: STYLES.into_iter().map(bundle::read).collect::<Result<_, _>>()?,
        import_map: embedded_json(&json!({"imports": bundle::modules(ENTRY)?})),
        chart_js: assets::chart_js(),
    };
    page.render().map_err(AppError::internal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_refers_to_nothing_outside_itself() {
        let html = render(&Report::new("</script><script>alert(1)", "<b>")).unwrap();
        assert!(!html.contains("<script>alert(1)") && !html.contains("<b>"));
        assert!(!html.contains("@import") && !html.contains(" src=") && !html.contains("/static/"));
        assert_eq!(html.matches("</script").count(), 4, "one for each of the template's own scripts");
    }
}
