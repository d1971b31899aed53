use serde_json::json;

use super::*;
use crate::store::Store;

fn with_database(test: impl FnOnce(&Connection) -> Result<(), StoreError>) {
    let dir = tempfile::tempdir().unwrap();
    Store::open(dir.path()).unwrap().write(test).unwrap();
}

fn add(db: &Connection, kind: &str, title: &str) -> String {
    let report = Report::new(title, "Someone wins.").fact("Seed", 7);
    let contents = Contents {
        engine_version: 1,
        scenario: json!({}),
        request: json!({}),
        result: json!(0.1),
        report,
        is_whole: true,
    };
    insert(db, kind, "3d6", &contents.pack(None, "Bandit").unwrap()).unwrap()
}

fn titles(db: &Connection, filter: &RunFilter) -> Vec<String> {
    list(db, filter).unwrap().runs.into_iter().map(|run| run.title).collect()
}

#[test]
fn pruning_spares_the_newest_and_the_pinned_shared_and_cited() {
    with_database(|db| {
        let [pinned, shared, cited, ..] =
            ["pinned", "shared", "cited", "old", "newer", "newest"].map(|title| add(db, "simulation", title));
        set_pinned(db, &pinned, true)?;
        set_shared(db, &shared, true)?;
        cite(db, &cited, "one")?;
        cite(db, &cited, "two")?;
        uncite(db, "one")?;
        prune(db, 2)?;
        assert_eq!(titles(db, &RunFilter::default()), ["newest", "newer", "cited", "shared", "pinned"]);

        set_pinned(db, &pinned, false)?;
        set_shared(db, &shared, false)?;
        uncite(db, "two")?;
        prune(db, 2)?;
        assert_eq!(titles(db, &RunFilter::default()), ["newest", "newer"]);
        assert_eq!(db.query_row("SELECT count(*) FROM run_contents", [], |row| row.get::<_, i64>(0))?, 2);
        Ok(())
    });
}

#[test]
fn a_search_needs_every_word_in_any_case_and_has_no_wildcards() {
    with_database(|db| {
        add(db, "simulation", "Éowyn v the Witch-king");
        add(db, "sweep", "Éowyn at 100%");
        let found = |search: &str| titles(db, &RunFilter { search: search.to_owned(), ..RunFilter::default() }).len();
        assert_eq!(["éOWYN", "witch éowyn", "bandit", "%", "_", "' OR 1 --"].map(found), [2, 1, 2, 1, 0, 0]);
        assert_eq!(titles(db, &RunFilter { kind: "sweep".to_owned(), ..RunFilter::default() }), ["Éowyn at 100%"]);
        assert_eq!(kinds(db)?, ["simulation", "sweep"]);
        Ok(())
    });
}

#[test]
fn a_page_past_the_end_is_the_last() {
    with_database(|db| {
        (0..27).for_each(|number| drop(add(db, "simulation", &number.to_string())));
        let filter = RunFilter { page: u32::MAX, ..RunFilter::default() };
        let page = list(db, &filter)?;
        assert_eq!((page.total, page.page, page.pages), (27, 2, 2));
        assert_eq!(titles(db, &filter), ["1", "0"]);
        Ok(())
    });
}

#[test]
fn damaged_contents_harm_no_other_run_and_can_be_deleted() {
    with_database(|db| {
        let (damaged, sound) = (add(db, "simulation", "damaged"), add(db, "simulation", "sound"));
        db.execute("UPDATE run_contents SET contents = x'00' WHERE run = 1", [])?;
        assert!(matches!(get(db, &damaged), Err(StoreError::Damaged)));
        assert_eq!(get(db, &sound)?.unwrap().result, json!(0.1));
        assert!(delete(db, &damaged)?);
        Ok(())
    });
}
