//! The targets, which the page's script checks as it opens, and the form for one of them.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use axum::routing::get;
use serde_json::{Value, json};

use crate::app::workspace::shelves::Saved;
use crate::app::{App, AppError};
use crate::engine::ruleset::labels;
use crate::engine::{Record, Ruleset};
use crate::web::extract::Path;
use crate::web::{Access, Layout, Routes};
use crate::workspace::{Quantity, Target, Workspace};

pub fn routes() -> Routes {
    Routes::new().page(Access::Owner, "/targets", get(list)).page(Access::Owner, "/targets/new", get(pin)).page(
        Access::Owner,
        "/targets/{key}",
        get(edit),
    )
}

#[derive(Template, WebTemplate)]
#[template(path = "targets/index.html")]
struct TargetsPage {
    layout: Layout,
    targets: Vec<Card>,
    /// The built-in targets that were deleted, as items.
    missing: Vec<String>,
}

struct Card {
    key: String,
    target: Target,
    system: String,
    /// What it expects, shown until the figures come.
    expects: Vec<(String, String)>,
}

async fn list(State(app): State<App>, layout: Layout) -> TargetsPage {
    let workspace = app.workspace();
    let card = |(key, target): (&String, &std::sync::Arc<Target>)| Card {
        key: key.clone(),
        target: Target::clone(target),
        system: workspace.rulesets().get(&target.system).map(|it| it.spec().title.clone()).unwrap_or_default(),
        expects: (Quantity::ALL
            .iter()
            .filter_map(|&it| Some((it.label().to_owned(), it.show(target.expectation(it)?)))))
        .chain(target.metrics.iter().map(|(key, &it)| (key.clone(), Quantity::Metric.show(it))))
        .collect(),
    };
    let mut targets: Vec<Card> = workspace.targets().iter().map(card).collect();
    let shipped = Workspace::built_in().targets();
    targets.sort_by_key(|card| shipped.contains_key(&card.key));
    let missing = shipped.keys().filter(|&key| !workspace.targets().contains_key(key));
    TargetsPage {
        layout: layout.titled("Targets"),
        targets,
        missing: missing.map(|key| format!("targets.{key}")).collect(),
    }
}

#[derive(Template, WebTemplate)]
#[template(path = "targets/edit.html")]
struct TargetForm {
    layout: Layout,
    is_new: bool,
    quantities: [Quantity; 3],
    /// The saved scenarios' keys and names.
    scenarios: Vec<(String, String)>,
    data: Value,
}

async fn pin(State(app): State<App>, layout: Layout) -> TargetForm {
    form(&app.workspace(), layout.titled("Pin a target"), None)
}

async fn edit(State(app): State<App>, layout: Layout, Path(key): Path<String>) -> Result<TargetForm, AppError> {
    let workspace = app.workspace();
    let saved = Saved::<Target>::find(&workspace, &key)?;
    Ok(form(&workspace, layout.titled(&saved.thing.name), Some(&saved)))
}

fn form(workspace: &Workspace, layout: Layout, saved: Option<&Saved<Target>>) -> TargetForm {
    let modes_of = |ruleset: &Ruleset| {
        let labels = labels(ruleset.modes());
        let names: Record = ruleset.modes().keys().map(|key| (key.clone(), json!(labels[key.as_str()]))).collect();
        (ruleset.spec().key.to_owned(), Value::Object(names))
    };
    let modes: Record = workspace.rulesets().iter().map(modes_of).collect();
    TargetForm {
        layout,
        is_new: saved.is_none(),
        quantities: Quantity::ALL,
        scenarios: workspace.scenarios().iter().map(|(key, saved)| (key.clone(), saved.name.clone())).collect(),
        data: json!({"target": saved, "modes": modes}),
    }
}
