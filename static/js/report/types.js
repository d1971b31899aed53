// The JSON that the server sends for reports and fight logs. The OpenAPI document describes each field.

/** @typedef {"first" | "second" | "draw" | "timeout"} Ending */
/** @typedef {"text" | "count" | "number" | "rate" | "number_change" | "rate_change"} Unit */
/** @typedef {{key: string, label: string, unit: Unit, side?: number}} Column */
/** @typedef {{text: string, interval?: string, value?: number, low?: number, high?: number}} Cell */
/** @typedef {"bars" | "stacked_bars" | "horizontal_bars" | "lines" | "heat_map"} ChartKind */

/**
 * @typedef {object} TableView
 * @property {string} key
 * @property {string} title
 * @property {string} note
 * @property {boolean} headline
 * @property {Column[]} columns
 * @property {Cell[][]} rows
 * @property {{kind: ChartKind, series: string[]} | null} chart
 */

/** @typedef {{label: string, ending: Ending | null, figure: Cell, detail: string, change: Cell | null}} Highlight */
/** @typedef {{label: string, trial: number, log?: FightLog | null}} Sample */

/**
 * @typedef {object} ReportView
 * @property {string} title
 * @property {string} finding
 * @property {string[]} notes
 * @property {{label: string, value: string}[]} facts
 * @property {Highlight[]} highlights
 * @property {string | null} changes_since
 * @property {string} legend
 * @property {TableView[]} tables
 * @property {{code: string, path: string, message: string}[]} warnings
 * @property {number | null} trials
 * @property {Sample[]} samples
 * @property {TableView[]} setup
 */

/** @typedef {{table: string, row: number, column: string}} Point */

/**
 * @typedef {object} PointOptions
 * @property {(point: Point) => void} [onPoint] Called for a click on a bar, a point or a cell.
 * @property {(point: Point) => boolean} [hasPoint] Which of them can be clicked. By default, all that are charted.
 */

/** @typedef {{name: string, size: number, marked: number}} Track */

/**
 * @typedef {object} FighterState
 * @property {number} fighter
 * @property {"standing" | "out" | "fled" | "waiting"} status
 * @property {number | null} position
 * @property {Track[]} tracks
 * @property {string[]} notes
 */

/**
 * @typedef {object} Roll
 * @property {string} kind
 * @property {{sides: number, face: number, dropped: boolean}[]} dice
 * @property {{name: string, value: number}[]} modifiers
 * @property {number} total
 * @property {string | null} against
 * @property {{name: string, value: number}[]} [target]
 * @property {string[]} notes
 */

/** @typedef {{fighter: number | null, others?: number[], text: string, tone: string, depth: number, roll?: Roll}} Line */
/** @typedef {{encounter: number, title: string, foes: string, edges: [number, number] | null, states: FighterState[]}} Opening */
/** @typedef {{number: number, lines: Line[], changes: FighterState[], opens?: Opening}} Round */

/**
 * @typedef {object} FightLog
 * @property {number} engine_version
 * @property {number} trial
 * @property {[string, string]} sides
 * @property {{name: string, side: number, encounter?: number}[]} fighters
 * @property {[number, number] | null} edges
 * @property {FighterState[]} start
 * @property {Round[]} rounds
 * @property {number} lines_left_out
 * @property {Ending} ending
 * @property {string} verdict
 * @property {Record<string, number>} rolls
 */

export {};
