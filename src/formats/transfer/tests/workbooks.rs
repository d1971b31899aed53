//! Files that LibreOffice saved. `scripts/make-spreadsheets.js` makes them.

use super::*;

macro_rules! fixtures {
    ($($name:literal),+) => {
        [$(include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/spreadsheets/", $name)).as_slice()),+]
    };
}

const CAMPAIGN: [&[u8]; 2] = fixtures!("campaign.xlsx", "campaign.ods");

fn of_sheet(sheet: &str) -> Options {
    Options { sheet: Some(sheet.to_owned()), ..Options::default() }
}

#[test]
fn an_export_that_libreoffice_saved_again_reads_as_the_export_does() {
    let [export, saved @ ..] = fixtures!("export.csv", "saved-again.csv", "saved-again.xlsx", "saved-again.ods");
    let expected = layer(export, &Options::default()).unwrap();
    assert_eq!(expected["library"]["weapons"]["1d8_3"]["notes"], "1d8+3\n  second line");
    for file in saved {
        assert_eq!(layer(file, &Options::default()).as_ref(), Ok(&expected));
    }
}

#[test]
fn the_first_sheet_with_entries_is_read_unless_a_sheet_or_a_kind_is_chosen() {
    for file in CAMPAIGN {
        let read = preview(file, &Options::default());
        assert_eq!(read.sheets, ["Read me", "Arms", "Armour", "Skills", "Mishaps"]);
        let billhook = "Billhook: damage 5; reach 2; traits two handed; notes \"A hook on a pole\"";
        assert_eq!(listed(&read), [billhook, "Seax: damage 3; reach 0; traits none"]);
        assert_eq!((read.sheet.as_deref(), read.entries[0].place.as_str()), (Some("Arms"), "Row 5"));
        for options in [of_sheet("armour"), of_kind("armor")] {
            assert_eq!(listed(&preview(file, &options)), ["Brigandine: protection 3"]);
        }
        assert!(layer(file, &of_sheet("Armor")).unwrap_err().contains("Did you mean \"Armour\"?"));
    }
}

#[test]
fn a_cell_formatted_as_a_percentage_is_read_as_it_is_shown() {
    for file in CAMPAIGN {
        let read = import(file, Rulesets::built_in().get("hack100").unwrap(), &of_sheet("Skills")).preview;
        assert_eq!(listed(&read), ["Ann: ranged 7", "Bob: ranged 100"]);
    }
}

#[test]
fn a_date_or_an_error_is_never_taken_for_a_number() {
    for file in CAMPAIGN {
        let faults = layer(file, &of_sheet("Mishaps")).unwrap_err();
        assert!(faults.contains("Row 2, damage: The spreadsheet has made a date of this: \"2026-01-06\""), "{faults}");
        assert!(faults.contains("Row 3, damage: The spreadsheet has made an error of this"), "{faults}");
    }
}

#[test]
fn a_stray_cell_far_away_is_placed_and_takes_little_memory() {
    for file in fixtures!("stray.xlsx", "stray.ods") {
        let ruleset = built_in();
        let used = allocation_counter::measure(|| {
            let faults = import(file, &ruleset, &weapons()).ruleset.err().unwrap().to_string();
            assert!(faults.contains("ow 90003"), "{faults}");
        });
        assert!(used.bytes_max < 8 << 20, "{}", used.bytes_max);
    }
}

#[test]
fn what_is_not_a_sound_workbook_is_told_how_to_become_one() {
    for file in [&CAMPAIGN[0][..2000], b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"] {
        assert!(layer(file, &weapons()).unwrap_err().contains("as .xlsx or .ods"));
    }
}
