// The shapes of the playtester's JSON, as far as the pages use them.

/**
 * @typedef {object} Provider
 * @property {string} key
 * @property {string} title
 * @property {boolean} configured
 * @property {boolean} reachable
 * @property {string | null} problem
 * @property {string[]} models
 * @property {string[]} cloud_models
 * @property {string | null} default_model
 */

/**
 * @typedef {object} Figure
 * @property {string} label
 * @property {{verdict: "higher" | "lower" | "unclear" | "identical"}} change
 * @property {{before: string, after: string, change: string, doubt: string | null}} words
 */

/** @typedef {{name: string, before: string, after: string, figures: Figure[]}} TargetMove */

/**
 * @typedef {object} Effect
 * @property {number} trials
 * @property {Figure[]} figures
 * @property {string[]} warnings
 * @property {TargetMove[]} targets
 * @property {string} targets_summary
 */

/**
 * @typedef {object} Suggestion
 * @property {number} number
 * @property {string} title
 * @property {string} reason
 * @property {{path: string, value: unknown}[]} changes
 * @property {{words: string, for: string, source: string}} [rule]
 * @property {"testing" | "tested" | "rejected" | "untested"} status
 * @property {boolean} repaired
 * @property {string[]} problems
 * @property {string[]} summary
 * @property {unknown[]} game_changes
 * @property {boolean} changes_encounter
 * @property {any} scenario
 * @property {Effect | null} effect
 * @property {{at: string, saved_scenario: string | null} | null} applied
 * @property {boolean} in_force
 */

/** @typedef {{number: number, title: string, request: unknown, status: "running" | "done" | "refused", outcome: string, run: string | null}} Inquiry */

/** @typedef {{name: string, source: string, assumptions: string[], status: "faulty" | "idle" | "acts", problems: string[], trial: any}} RuleDraft */

/** @typedef {"running" | "done" | "failed" | "cancelled"} Status */

/**
 * @typedef {object} Turn
 * @property {string} kind
 * @property {string} heading
 * @property {string} question
 * @property {Status} status
 * @property {string} answer_html
 * @property {boolean} partial
 * @property {string | null} error
 * @property {string[]} notes
 * @property {string[]} left_out
 * @property {Suggestion[]} suggestions
 * @property {Inquiry[]} experiments
 * @property {RuleDraft | null} draft
 */

/**
 * @typedef {object} Analysis
 * @property {string} id
 * @property {Status} status
 * @property {string | null} activity
 * @property {string} created_at
 * @property {string | null} provider Null where the replies are pasted.
 * @property {string} provider_title
 * @property {string} model
 * @property {{id: string, title: string, finding: string}} run
 * @property {string | null} goal
 * @property {{kind: string} | null} commission Where a rule is described.
 * @property {{prompt_tokens: number, completion_tokens: number}} usage
 * @property {Turn[]} turns
 */

/**
 * @typedef {object} Summary
 * @property {string} id
 * @property {Status} status
 * @property {string} created_at
 * @property {string} model
 * @property {string} prompt
 * @property {{title: string}} run
 * @property {string} excerpt
 * @property {number} tested_suggestions
 */

/** @typedef {(scenario: any) => unknown} TryScenario */

export {};
