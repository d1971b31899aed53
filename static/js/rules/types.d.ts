// What the Rules page is given, and the parts that it is made of.

import type { Field, Values } from "../fields/values.js";
import type { Catalog, Spec } from "../simulator/types.js";

export type Collection = "modes" | "house_rules" | "custom_stats";

export interface Rules {
  catalog: Catalog & {
    spec: Spec & { mode_fields: Field[]; house_rule_fields: Field[]; custom_stat_fields: Field[] };
    custom_stats: Record<string, Values>;
  };
  built_in: Record<Collection | "rules" | "formulas", Values>;
  stat_holders: Record<string, string>;
  revisions: Record<string, string>;
}

/** One thing that is saved as a whole: a rule, a formula, a mode, a house rule or a stat. */
export interface Item {
  /** As in a change, such as `formulas.attack`. */
  path: string;
  element: HTMLElement;
  title(): string;
  /** Null if it is deleted. */
  value(): any;
  /** What the workspace has, or null for nothing. */
  saved: any;
  differsFromDefault(): boolean;
}

/** The page, as its sections see it. */
export interface Page {
  rules: Rules;
  items: Item[];
  edited(): void;
  /** The edits that are not saved yet. */
  changes(): { path: string; value: unknown }[];
}
