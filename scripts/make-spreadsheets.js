// Makes the files in tests/fixtures/spreadsheets, by having LibreOffice open and save an export and a designer's workbook.
//
//   cargo build && node scripts/make-spreadsheets.js

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";

import { TOKEN, startServer } from "../tests/browser/support/server.js";

const FOLDER = "tests/fixtures/spreadsheets";
/** Comma, double quote, UTF-8. */
const READ_CSV = "--infilter=CSV:44,34,76";
/** As a spreadsheet in much of Europe saves it: semicolon, double quote, Windows-1252. */
const WRITE_CSV = "csv:Text - txt - csv (StarCalc):59,34,1";
const AWKWARD_NAMES = ["=1+1", "+1 sword", "-", "@home", "007", "1d8+3", "1-6", "50%", "TRUE", 'Émir; "the Lion", Jr’s'];

/** @type {(text: string) => string} */
const text = (text) => `<table:table-cell office:value-type="string">${text.replace(/.+/g, "<text:p>$&</text:p>")}</table:table-cell>`;
/** @type {(attributes: string) => {xml: string}} */
const cell = (attributes) => ({ xml: `<table:table-cell ${attributes}/>` });
/** @type {(fraction: number) => {xml: string}} */
const percentage = (fraction) => cell(`office:value-type="percentage" office:value="${fraction}"`);
/** @type {(source: string) => {xml: string}} */
const formula = (source) => cell(`table:formula="of:=${source}"`);
/** @type {(value: string | number | {xml: string}) => string} */
function cellXml(value) {
  if (typeof value === "number") return cell(`office:value-type="float" office:value="${value}"`).xml;
  return typeof value === "string" ? text(value) : value.xml;
}
/** @type {(cells: (string | number | {xml: string})[]) => string} */
const row = (cells) => `<table:table-row>${cells.map(cellXml).join("") || "<table:table-cell/>"}</table:table-row>`;
/** @type {(name: string, rows: Parameters<typeof row>[0][], more?: string) => string} */
const sheet = (name, rows, more = "") => `<table:table table:name="${name}">${rows.map(row).join("")}${more}</table:table>`;

const WORKBOOKS = {
  campaign: [
    sheet("Read me", [["My campaign"], ["Stats are on the other sheets"]]),
    sheet("Arms", [
      ["Iron age arms"],
      [],
      ["Weapon", "Dmg", "Reach", "Two-handed", "Description"],
      ["Polearms"],
      ["Billhook", formula("0.1*3*10+2"), 2, formula("TRUE()"), "A hook\non a pole"],
      ["Seax", 3, "—", formula("FALSE()")],
    ]),
    sheet("Armour", [["Name", "Protection"], ["Brigandine", 3]]),
    sheet("Skills", [["Name", "Ranged"], ["Ann", percentage(0.07)], ["Bob", percentage(1)]]),
    sheet("Mishaps", [
      ["Name", "Damage"],
      ["Flail", cell('table:style-name="day" office:value-type="date" office:date-value="2026-01-06"')],
      ["Maul", formula("1/0")],
    ]),
  ],
  stray: [
    sheet(
      "Arms",
      [["Name", "Damage"], ["Seax", 3]],
      `<table:table-row table:number-rows-repeated="90000"><table:table-cell/></table:table-row>${row([cell('table:number-columns-repeated="999"'), "oops"])}`,
    ),
  ],
};

/** @type {(sheets: string[]) => string} */
function flatWorkbook(sheets) {
  const spaces = ["office", "style", "table", "text"].map((name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`);
  spaces.push('xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"');
  spaces.push('xmlns:number="urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0"');
  return `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${spaces.join(" ")} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
<office:automatic-styles><number:date-style style:name="date"><number:month/><number:text>-</number:text><number:day/></number:date-style>
<style:style style:name="day" style:family="table-cell" style:data-style-name="date"/></office:automatic-styles>
<office:body><office:spreadsheet>${sheets.join("")}</office:spreadsheet></office:body></office:document>`;
}

const server = await startServer();
/** @type {(file: string, format: string, ...options: string[]) => void} */
function convert(file, format, ...options) {
  const [profile, converted] = [pathToFileURL(join(server.dir, "profile")), join(server.dir, "converted")];
  execFileSync("soffice", [`-env:UserInstallation=${profile}`, "--headless", ...options, "--convert-to", format, "--outdir", converted, file]);
  const name = basename(file).replace(/\w+$/, format.split(":")[0]);
  cpSync(join(converted, name), join(FOLDER, name));
}

try {
  mkdirSync(FOLDER, { recursive: true });
  for (const name of AWKWARD_NAMES) {
    await server.api("POST", "/api/v1/library/3d6/weapons", { values: { name, damage: -2, traits: ["long", "brace"], tags: ["1e3"], notes: `${name}\n  second line` } });
  }
  const answer = await fetch(`${server.url}/api/v1/library/3d6/export?kind=weapons&format=csv`, { headers: { Authorization: `Bearer ${TOKEN}` } });
  const exported = join(server.dir, "saved-again.csv");
  writeFileSync(exported, Buffer.from(await answer.arrayBuffer()));
  cpSync(exported, join(FOLDER, "export.csv"));
  for (const format of [WRITE_CSV, "xlsx", "ods"]) convert(exported, format, READ_CSV);

  for (const [name, sheets] of Object.entries(WORKBOOKS)) {
    const file = join(server.dir, `${name}.fods`);
    writeFileSync(file, flatWorkbook(sheets));
    for (const format of ["xlsx", "ods"]) convert(file, format);
  }
} finally {
  await server.stop();
}
