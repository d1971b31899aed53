use super::*;

fn site(edition: &str) -> Result<Site, Reply> {
    let mut workspace = Workspace::built_in().clone();
    workspace.put_scenario("duel", &json!({"name": "Duel", "scenario": duel()})).unwrap();
    Site::open(
        json!({"edition": edition, "workspace": workspace.public_part().to_whole(), "assets": {}})
            .to_string()
            .as_bytes(),
    )
}

fn duel() -> Value {
    json!({"sides": [{"fighters": [{"base": "kaveh"}]}, {"fighters": [{"base": "roshan"}]}], "trials": 200})
}

fn ask(site: &Site, path: &str, body: &Value) -> (u16, Value) {
    let request = Request { path: path.to_owned(), format: None, seed: 7 };
    let (Ok(reply) | Err(reply)) = site.answer(&request, body.to_string().as_bytes(), Arc::new(()));
    assert_eq!((reply.media_type, reply.disposition), ("application/json", None));
    (reply.status, serde_json::from_slice(&reply.body).unwrap())
}

#[test]
fn one_core_gives_the_figures_of_the_pool_and_faults_keep_their_paths() {
    let site = site(&edition()).ok().unwrap();
    let (_, result) = ask(&site, "jobs/simulate", &duel());
    assert_eq!(result["sides"], crate::headless::simulate(&result["scenario"], None).unwrap()["sides"]);
    assert_eq!(result["seed"], 7);
    assert_eq!(ask(&site, "scenarios/duel", &json!(null)).1["name"], "Duel");

    let (status, fault) = ask(&site, "jobs/sweep", &json!({"scenario": duel(), "axes": 3}));
    assert_eq!((status, &fault["errors"][0]["path"]), (422, &json!("axes")));
    assert_eq!(ask(&site, "workspace", &json!(null)).0, 404);
}

#[test]
fn an_engine_of_another_release_refuses_to_open() {
    assert_eq!(site("0.0.1, engine 1").err().unwrap().status, 500);
}
