//! Tables as designers keep them.

use super::*;
use crate::formats::grid::MOST_ROWS;

fn mapped(mapping: Value) -> Options {
    Options { mapping: serde_json::from_value(mapping).unwrap(), ..weapons() }
}

#[test]
fn a_table_without_a_header_keeps_its_first_row() {
    let file = "Hatchet,3,1\nBillhook,5,2\nFlail,4,1\n";
    let unmapped = preview(file, &weapons());
    assert_eq!(unmapped.header, Some(false));
    assert_eq!(unmapped.problems[0].to_string(), "Column A: It has no header. Choose its field, or leave it out.");
    for mapping in [
        json!({"Column A": "name", "Column B": "damage", "Column C": "reach"}),
        json!({"Hatchet": "name", "3": "damage", "1": "reach"}),
    ] {
        let expected = ["Hatchet: damage 3; reach 1", "Billhook: damage 5; reach 2", "Flail: damage 4; reach 1"];
        assert_eq!(listed(&preview(file, &mapped(mapping))), expected);
    }
}

#[test]
fn a_first_row_that_could_be_either_is_a_question() {
    let file = "Polearms\nGlaive,long\nPartisan,brace\n";
    let asked = preview(file, &weapons());
    assert_eq!(asked.header, Some(true));
    assert!(asked.notes.contains(&"Row 2 (\"Glaive\") is read as the header, and not as an entry.".to_owned()));
    let answered = Options { header: Some(false), ..mapped(json!({"Column A": "name", "Column B": "traits"})) };
    assert_eq!(listed(&preview(file, &answered)), ["Glaive: traits long", "Partisan: traits brace"]);
    assert_eq!(preview(CLEAN, &weapons()).header, None);
}

#[test]
fn a_row_with_only_a_name_adds_and_changes_nothing() {
    let read = preview("Name,Damage,Reach\nSpear,—,—\nBoar spear,5,2\nAxe,,\nHatchet,3,1\nBlades\n", &weapons());
    assert_eq!(listed(&read), ["Boar spear: damage 5; reach 2", "Hatchet: damage 3; reach 1"]);
    assert_eq!(read.notes.len(), 3);
    assert_eq!(read.notes[1], "Row 4 (\"Axe\") has no values, so it adds and changes nothing.");
    assert_eq!(preview("Name\nHatchet\nSeax\n", &weapons()).added, 2, "a list of names has no headings");
}

#[test]
fn a_dash_is_0_or_none_and_every_value_is_shown() {
    let read = preview("Name,Damage,Reach,Ammo,Draw,Burst,Notes\nDirk,2,—,-,–,—,—\nKnife,0,,,,,\n", &weapons());
    let dirk = "Dirk: damage 2; reach 0; ammunition 0; draw none; burst 1";
    assert_eq!(listed(&read), [dirk, "Knife: damage 0; reach 1; ammunition 20; draw none; burst 1"]);
    let defaults = &read.kinds[0].defaults;
    assert!(defaults.contains(&"magazine 1".to_owned()) && !defaults.contains(&"reach 1".to_owned()));
}

#[test]
fn the_usual_other_names_of_a_field_are_known_and_noted() {
    let read = preview("Weapon,Dmg,AP,Description\nSeax,3,1,A long knife\n", &Options::default());
    assert_eq!(listed(&read), ["Seax: damage 3; penetration 1; notes \"A long knife\""]);
    let note = "This reads \"Weapon\" as Name, \"Dmg\" as Damage, \"AP\" as Penetration and \"Description\" as Notes.";
    assert_eq!(read.notes, [note]);
    for (file, entry) in [
        ("Name,Armour,Defence\nAnn,leather,2", "Ann: defense 2; armor Leather"),
        ("Armour,AP,Enc\nJack,2,1", "Jack: protection 2; load 1"),
        ("Name,Armour,Load\nJack,2,1", "Jack: protection 2; load 1"),
        ("Shield,Defence\nTarge,2", "Targe: defense 2"),
    ] {
        assert_eq!(listed(&preview(file, &Options::default())), [entry], "{file}");
    }
    let both = preview("Name,Dmg,Damage\nSeax,1,2", &weapons());
    assert!(both.columns[1].undecided && !both.columns[2].undecided, "a field's own name comes first");
}

#[test]
fn words_for_nothing_are_no_gear() {
    for row in ["None,None,No", "n/a,N/A,n/a", "nothing,-,nil"] {
        let read = preview(format!("Name,Weapon,Armor,Shield\nAnn,{row}\n"), &Options::default());
        assert_eq!(listed(&read), ["Ann: weapon Unarmed; armor none; shield none"]);
    }
}

#[test]
fn a_column_of_yes_and_no_is_a_trait_or_a_tag() {
    let file = "Name,Damage,Two-handed,Long,Magic?\nBillhook,5,Yes,x,\nSeax,3,No,,TRUE\n";
    let expected =
        ["Billhook: damage 5; traits two handed, long; tags none", "Seax: damage 3; traits none; tags magic"];
    assert_eq!(listed(&preview(file, &weapons())), expected);

    let mapping = json!({"Lang": "traits.long", "Selten": "tags"});
    let read = preview("Name,Traits,Lang,Selten\nBillhook,brace,1,1\n", &mapped(mapping));
    assert_eq!(listed(&read), ["Billhook: traits brace, long; tags selten"]);
    assert!(preview("Name,Weight\nSeax,1\nDirk,0", &weapons()).columns[1].undecided);
    assert!(layer("Name,Long\nSeax,maybe", &weapons()).unwrap_err().contains("Row 2, long: Enter yes or no"));
}

#[test]
fn a_column_for_one_trait_leaves_an_entrys_others() {
    let before = built_in().with_layer(&json!({"library": {"weapons": {"bill": {"traits": "long, brace"}}}})).unwrap();
    let read = import(b"Name,Long,Thrown\nBill,no,yes", &before, &weapons()).preview;
    assert_eq!(listed(&read), ["Bill: traits long, brace -> brace, thrown"]);
}

#[test]
fn a_positive_number_where_the_game_has_negative_ones_gets_the_fields_help() {
    let rulesets = Rulesets::built_in();
    let notes =
        |file: &str, kind| import(file.as_bytes(), rulesets.get("hack100").unwrap(), &of_kind(kind)).preview.notes;
    for kind in ["armor", "shields"] {
        let [note] = &notes("Name,Modifier\nBrigandine,2\nJack,-1\n", kind)[..] else { panic!("{kind}") };
        assert!(note.contains("is positive for \"Brigandine\", and") && note.contains("negative"), "{note}");
    }
    assert_eq!(notes("Name,Modifier\nSeax,2\n", "weapons"), [""; 0]);
}

#[test]
fn a_table_of_the_wrong_shape_is_told_its_cause() {
    for (file, kind, cause) in [
        (
            "Name,Protection,Load\nGambeson\t2\t0\nHauberk\t3\t1\n",
            "armor",
            "Row 2: The header has commas between its cells, but this row has tabs.",
        ),
        (
            "Name;Damage\nSeax,3\n",
            "weapons",
            "Row 2: The header has semicolons between its cells, but this row has commas.",
        ),
        (
            "Stat,Ann,Bob\nStr,1,2\nDex,2,3\nMelee,3,1\n",
            "fighters",
            "This table is sideways: its fields (Str, Dex and Melee)",
        ),
        ("Name,Seax,Dirk\nDamage,3,2\n", "weapons", "This table is sideways"),
        ("Name,Damage\nSeax,1/6/2026\n", "weapons", "Row 2, damage: The spreadsheet has made a date of this"),
        ("Name,Damage\nSeax,#NAME?\n", "weapons", "Row 2, damage: The spreadsheet has made an error of this"),
    ] {
        for options in [of_kind(kind), Options::default()] {
            let faults = layer(file, &options).unwrap_err();
            assert!(faults.starts_with(cause), "{faults}");
        }
    }
}

#[test]
fn a_name_wins_over_the_key_that_a_renamed_entry_kept() {
    let renamed = built_in().with_layer(&json!({"library": {"weapons": {"axe": {"name": "Dane axe"}}}})).unwrap();
    let added = import(b"Name,Damage\nAxe,2", &renamed, &weapons());
    assert_eq!((added.preview.added, added.preview.changed), (1, 0));
    let both = added.ruleset.unwrap();
    assert_eq!(import(b"Name,Damage\nAxe,3", &both, &weapons()).preview.entries[0].key, "axe_2");
    let armed = import(b"Name,Weapon\nAnn,Axe\nBob,Dane axe", &both, &Options::default());
    assert_eq!(listed(&armed.preview), ["Ann: weapon Axe", "Bob: weapon Dane axe"]);

    let armed = armed.ruleset.unwrap();
    let export = to_csv(&armed, &armed.spec().library[0]).unwrap();
    assert_eq!(import(&export, &armed, &Options::default()).preview.changed, 0);
}

#[test]
fn the_limit_on_rows_leaves_out_the_header_and_empty_rows() {
    let file = |rows: usize| format!("Name,Damage\n\nSeax,3\n{},\n", "# More to come\n".repeat(rows - 1));
    assert_eq!(preview(file(MOST_ROWS), &weapons()).added, 1);
    assert!(layer(file(MOST_ROWS + 1), &weapons()).unwrap_err().contains("at most 20000 rows"));
}

#[test]
fn long_text_keeps_its_lines_and_a_list_may_have_an_item_on_each() {
    let notes = "after hit if a, \"b\"\n  1d8+3; ｘ\n\n# done";
    let file = format!("Name,Traits,Notes\nSeax,\"long\nbrace\",\"{}\"\n", notes.replace('"', "\"\""));
    let seax = &layer(file, &weapons()).unwrap()["library"]["weapons"]["seax"];
    assert_eq!([&seax["notes"], &seax["traits"]], [&json!(notes), &json!(["long", "brace"])]);
}
