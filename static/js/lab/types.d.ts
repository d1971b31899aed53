import type { Field, Library } from "../fields/values.js";

export type Scenario = Record<string, any>;
export type Request = Record<string, any>;

export interface Change {
  path: string;
  value: any;
}

export interface Setting {
  path: string;
  subject: string;
  field: Field;
  value: any;
  /** For a number, the values that a sweep tries by default. */
  usual: number[];
  /** Whether a build can spend points on it. */
  is_stat: boolean;
}

/** A figure of a result that can be measured, beyond the usual ones. */
export interface Measurable {
  key: string;
  group: string;
  label: string;
  unit: "rate" | "number";
  figure?: { value: number; low: number; high: number };
}

export interface Line {
  side: number;
  index: number;
  path: string;
  label: string;
}

export interface Variant {
  title?: string;
  changes?: Change[];
  snapshot?: string;
  ticked?: boolean;
}

/** What the experiments can vary in one scenario. */
export interface Offer {
  system: string;
  title: string;
  mode: string | null;
  trials: number | null;
  precision: number | null;
  fighters: Line[];
  settings: Setting[];
  measures: Measurable[];
  /** The fields of a fighter that share out something of the mode's: the label of each key. */
  splits: Record<string, string>;
  comparisons: Variant[];
  library: Library;
}

export interface Control<Value> {
  element: HTMLElement;
  value(): Value;
}

/** Makes an experiment's own controls, filled from an earlier request as far as that fits the scenario. */
export type Form = (offer: Offer, earlier: Request) => Control<Request> | Promise<Control<Request>>;

export interface Start {
  key: string;
  group: string;
  title: string;
  scenario: Scenario;
}

/** One answer of a search. */
export interface Found {
  title: string;
  meets_goal: boolean;
  changes: Change[];
  scenario: Scenario;
}

export interface Result {
  answers?: Found[];
  id?: string | null;
  experiment: string;
  finding: string;
  request: Request;
  /** Standalone: it holds the rules that the experiment started from. */
  scenario: Scenario;
  points: { table: string; row: number; column: string | null; changes: Change[] }[];
}
