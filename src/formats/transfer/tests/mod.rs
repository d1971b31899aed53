mod sheets;
mod workbooks;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::engine::rulebook::FIGHTERS;
use crate::engine::{Ruleset, Rulesets};

const CLEAN: &str = "name,damage,reach,traits\nÉpée,4,1,\nGlaive,-1,2,\"long, brace\"\n";

fn built_in() -> Ruleset {
    Rulesets::built_in().first().clone()
}

fn of_kind(kind: &str) -> Options {
    Options { kind: Some(kind.to_owned()), ..Options::default() }
}

fn weapons() -> Options {
    of_kind("weapons")
}

fn preview(file: impl AsRef<[u8]>, options: &Options) -> Preview {
    import(file.as_ref(), &built_in(), options).preview
}

/// Each entry of a preview as "Name: details".
fn listed(preview: &Preview) -> Vec<String> {
    assert_eq!(preview.problems, []);
    preview.entries.iter().map(|entry| format!("{}: {}", entry.name, entry.details.join("; "))).collect()
}

/// What a file changes in the built-in ruleset, or its faults as text.
fn layer(file: impl AsRef<[u8]>, options: &Options) -> Result<Value, String> {
    let imported = import(file.as_ref(), &built_in(), options).ruleset;
    imported.map(|it| it.additions_over(&built_in())).map_err(|problems| problems.to_string())
}

#[test]
fn a_clean_table_adds_its_rows() {
    let added = &layer(CLEAN, &Options::default()).unwrap()["library"]["weapons"];
    assert_eq!([&added["épée"]["damage"], &added["glaive"]["damage"]], [4, -1]);
    assert_eq!(added["glaive"]["traits"], json!(["long", "brace"]));
}

#[test]
fn whatever_a_spreadsheet_or_a_person_writes_reads_as_the_clean_file() {
    let clean = layer(CLEAN, &weapons());
    for file in [
        "\u{FEFF}name;damage;reach;traits\r\nÉpée;4;1;\r\nGlaive;-1;2;long, brace\r\n",
        "sep=;\nname;damage;reach;traits\nÉpée;4,0;1;\nGlaive;-1;2;long, brace",
        "name\tdamage\treach\ttraits\rÉpée\t4\t1\t\rGlaive\t-1\t2\tlong, brace",
        "TRAITS , Reach,Damage, Name \n,1, +4 , Épée\n \"Long, Brace\" ,2.0,−1,Glaive\n",
        "[Draft] My weapons, 2nd edition\nName:,Me\n\n,,,\nname,damage,reach,traits\n\nÉpée,4,1\n  \nGlaive,-1,2,long;brace\n\n",
        ",,,,,\n,name,damage,reach,traits,\n,Épée,+ 4,1,—,\n,Glaive,–1,2,long|brace,\n,Total,3,3,,\n",
        "# Mine\nname,damage,reach,traits\n---,---,---,---\nE\u{301}pe\u{301}e,4\u{A0},1,none\n# Long, too\nGlaive,-1,2,long;brace",
        "```csv\nname,damage,reach,traits\nÉpée,４,1,\nGlaive,-1,2,ｌｏｎｇ;brace\n```\n",
        "| Name | Damage | Reach | Traits |\n|---|---|---|---|\n| Épée | 4 | 1 | |\n| Glaive | -1 | 2 | long, brace |",
        r#"[{"Name": "Épée", "damage": "+4", "reach": 1}, {name: “Glaive”, damage: -1, reach: 2, traits: ["long", "brace"],},]"#,
        r#"// Mine
        {"Weapons": {"épée": {"damage": 4, "reach": 1}, "Glaive": {"damage": -1, "reach": 2, "traits": "long, brace"}}}"#,
    ] {
        assert_eq!(layer(file, &weapons()), clean, "{file}");
    }
    assert_eq!(layer(encoding_rs::WINDOWS_1252.encode(CLEAN).0, &weapons()), clean);
    assert_eq!(layer(CLEAN.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), &weapons()), clean);
}

#[test]
fn a_fault_names_the_row_as_a_spreadsheet_numbers_it_and_the_cause() {
    for (file, message) in [
        ("Title\n\nname,damage,notes\nA,1,\"two\nlines\"\n\nB,lots,", "Row 6 (b), damage: Enter a whole number"),
        ("name,damage\nA,2.5", "Row 2 (a), damage: Enter a whole number"),
        ("name,damage\nA,4¹", "Row 2 (a), damage: Enter a whole number"),
        ("name;damage\nA;1.000", "Row 2, damage: \"1.000\" can be read in two ways"),
        ("name,traits\nA,long,brace", "Row 2: \"brace\" is past the last column"),
        ("name,notes\nA,\"open\nB,more\n", "Row 2: a cell starts with a quote that is never closed"),
        ("name,notes\nA,\"open\nB,\"more\"\n", "Row 2: a cell starts with a quote that is never closed"),
        ("name,damage\nA,1\na,2", "Row 3: This is \"a\" again, as in row 2"),
        ("name,damage\n,1", "Row 2: It has no name"),
        ("key,damage\na.b,1", "Row 2: \"a.b\" cannot be a key"),
        ("name,damage,Damage\nA,1,2", "Column \"Damage\": It holds the same field as \"damage\""),
        ("reach,damage\n1,2", "No column holds the names"),
        ("name,damage\n", "There are no entries"),
        ("\n \n", "The file is empty"),
        (r#"[{"name": "A"}, {"name": "B", "traits": ["lnog"]}]"#, "Entry 2 (b), traits: \"lnog\" is not a known"),
        (r#"{"library": {"weapons": {"club": null}}}"#, "An import deletes nothing"),
        (r#"{"library": {"wepons": {}}}"#, "Did you mean \"weapons\"?"),
        (r#"{"system": "other", "library": {}}"#, "This file is for \"other\""),
        (r#"{"format": 2, "library": {}}"#, "A newer release"),
        ("[{\"name\": \"A\"\n\"damage\": 1}]", "Line 1, column 14: expected comma"),
    ] {
        let faults = layer(file, &weapons()).unwrap_err();
        assert!(faults.contains(message), "{file}: {faults}");
    }
}

#[test]
fn an_unknown_column_stops_the_import_until_it_is_mapped_or_left_out() {
    let file = "Meine Waffen\nWaffe;Schaden;Preis\nSword;5;12, or less\n";
    let unmapped = preview(file, &weapons());
    assert!(unmapped.columns.iter().all(|column| column.undecided) && unmapped.columns.len() == 3);
    assert_eq!(
        unmapped.notes,
        [
            "Row 1 (\"Meine Waffen\") is left out, as a title.",
            "Row 2 (\"Waffe\") is read as the header, and not as an entry."
        ]
    );

    let mapping = serde_json::from_value(json!({"Waffe": "name", "Schaden": "damage", "Preis": null})).unwrap();
    let preview = preview(file, &Options { mapping, ..weapons() });
    assert_eq!((preview.added, preview.changed), (0, 1));
    assert_eq!(preview.entries[0].details, ["damage 4 -> 5"]);
}

#[test]
fn a_missing_column_keeps_a_value_and_an_empty_cell_clears_it() {
    let changed = layer("name,str,armor\nKaveh,4,\n", &Options::default());
    assert_eq!(changed, Ok(json!({"library": {"fighters": {"kaveh": {"str": 4, "armor": null}}}})));
}

#[test]
fn a_name_from_a_word_processor_updates_its_entry_and_makes_no_twin() {
    let ruleset =
        built_in().with_layer(&json!({"library": {"weapons": {"ox": {"name": "Rostam's ox mace"}}}})).unwrap();
    let preview = import("name,damage\nRostam’s\u{A0}ox  mace,7".as_bytes(), &ruleset, &weapons()).preview;
    assert_eq!((preview.added, preview.entries[0].key.as_str()), (0, "ox"));
}

#[test]
fn names_that_make_the_same_key_stay_apart() {
    let added = &layer("name,damage\nSword +1,5\nSword (1),3\n???,2", &weapons()).unwrap()["library"]["weapons"];
    assert_eq!(added.as_object().unwrap().keys().collect::<Vec<_>>(), ["sword_1", "sword_1_2", "entry_3"]);
}

#[test]
fn every_export_imports_again_as_the_same_entries() {
    let awkward =
        ["=1+1", "'=x", "+A", "-", "@b", "<script>", "a \"b\", c; d", "# 1", "—", "'-", "Total", "کاوه", "007"];
    let fighters: Value = (awkward.iter().enumerate())
        .map(|(index, name)| (format!("f{index}"), json!({"name": name, "notes": "=A1\n\tb", "custom": {"pluck": -2}})))
        .collect();
    let source = "# A, b; c\nabout \"It does nothing.\"\nnumber lasts = 1 from 0 to 3\nswitch loud = no";
    let abilities = json!({"idle": {"enabled": false, "source": source, "parameters": {"lasts": 2}}});
    for plain in Rulesets::built_in().iter() {
        let plucky = plain.with_layer(&json!({"custom_stats": {"pluck": {"default": 1}}})).unwrap();
        let edited = plucky.with_layer(&json!({"library": {FIGHTERS: fighters, "abilities": abilities}})).unwrap();

        let mut from_tables = plucky.clone();
        for kind in edited.spec().library.iter().rev() {
            let table = to_csv(&edited, kind).unwrap();
            let mut cells = csv::Reader::from_reader(&table[..]).into_records().flatten();
            let is_formula = |cell: &str| cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
            assert!(cells.all(|row| !row.iter().any(is_formula)));
            from_tables = import(&table, &from_tables, &Options::default()).ruleset.unwrap();
        }
        assert_eq!(from_tables.to_json(), edited.to_json());

        let file = to_json(&edited, &edited.spec().library).to_string();
        let imported = import(file.as_bytes(), plain, &Options::default());
        assert_eq!(imported.ruleset.unwrap().to_json(), edited.to_json());
        assert_eq!((imported.preview.added, imported.preview.changed), (awkward.len() + 2, 0));
    }
}

proptest! {
    #[test]
    fn any_file_gives_either_a_ruleset_or_its_faults(
        file in r#"(name|key|damage|custom|library|weapons|sword|é|1|[,;\t\n"'=. \[\]{}:-]){0,40}"#,
    ) {
        let imported = import(file.as_bytes(), &built_in(), &weapons());
        prop_assert_eq!(imported.ruleset.is_ok(), imported.preview.problems.is_empty());
    }
}

#[test]
fn a_file_cannot_delete_a_stat() {
    let gritty = built_in().with_layer(&json!({"custom_stats": {"grit": {}}})).unwrap();
    let file = json!({"custom_stats": {"grit": null}, "library": {"weapons": {"glaive": {"damage": 4}}}}).to_string();
    let problems = import(file.as_bytes(), &gritty, &Options::default()).ruleset.err().unwrap().to_string();
    assert!(problems.contains("custom_stats.grit: A stat is an object"), "{problems}");
}
