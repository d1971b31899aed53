// The JSON that the simulator exchanges with the server.

import type { Field, Library, Values } from "../fields/values.js";

export interface Side extends Values {
  fighters: Values[];
}

export interface Encounter extends Values {
  foes: Side;
}

export interface Scenario extends Values {
  sides: Side[];
  /** A day's later encounters. */
  then?: Encounter[];
}

export interface Rule {
  key: string;
  title: string;
  group: string;
  origin: string;
  text: string;
  switchable: boolean;
  /** What it does in the rule language, if it is written in that. */
  source?: string;
  era: string | null;
  params: Field[];
}

export interface Variant {
  key: string;
  title: string;
  ticked: boolean;
  changes: { path: string; value: unknown }[];
}

export interface Spec {
  key: string;
  title: string;
  credit: string;
  eras: { key: string; title: string }[];
  rules: Rule[];
  formulas: Field[];
  variables: { key: string; text: string }[];
  library: { key: string; fields: Field[] }[];
  placement_fields: Field[];
  side_fields: Field[];
  ground_fields: Field[];
  house_rule_fields: Field[];
  default_mode: string | null;
  comparisons: Variant[] | null;
}

export interface Preset {
  key: string;
  title: string;
  group: string;
  question: string;
  scenario: Scenario;
}

export interface Catalog {
  spec: Spec;
  run_fields: Field[];
  default_trials: number;
  most_fighters_a_side: number;
  most_encounters: number;
  origins: { key: string; label: string; meaning: string }[];
  rules: Record<string, Values>;
  formulas: Values;
  modes: Record<string, Values>;
  house_rules: Record<string, Values>;
  library: Library;
  presets: Preset[];
}

export interface Sheet {
  name: string;
  gear: string[];
  derived: { key: string; label: string; value: number; working: string; main: boolean }[];
  tracks: any[];
  notes: string[];
}

export interface Preview {
  title: string;
  sides: { name: string; head_count: number; sheets: Sheet[] }[];
  later_foes: Preview["sides"];
  eras: string[];
  abilities: string[];
  warnings: { code: string; path: string; message: string }[];
  overrides: { path: string; text: string }[];
  placement_fields: Field[];
}

export interface Checked {
  problems: { path: string; message: string }[];
  preview: Preview | null;
}

/** The preset or saved scenario that a draft was opened from. */
export interface Source {
  kind: "preset" | "saved";
  key: string;
  title: string;
  note: string;
  edited: boolean;
  /** A saved scenario's, as it was when it was opened or last saved here. */
  revision?: string;
}

/** The rules that are on only because a value needs them: false if the scenario had turned it off, or else null. */
export type TurnedOn = Record<string, false | null>;

export interface Contents {
  scenario: Scenario;
  catalog: Catalog;
  inForce: Catalog;
}

/** A draft as the browser keeps it. */
export interface Kept {
  scenario: Values;
  source: Source | null;
  turnedOn?: TurnedOn;
}

/** A draft on its way to being opened. */
export interface Opening extends Omit<Kept, "scenario"> {
  contents: Promise<Contents>;
}
