-- The designer's edits over the built-ins, as JSON: the members that differ, a whole item, or null for a deleted one.
CREATE TABLE workspace_edits (
    id    INTEGER PRIMARY KEY,
    item  TEXT NOT NULL UNIQUE,
    value TEXT NOT NULL
) STRICT;

-- `changes` comes last, so that a list of entries never has to read past it.
CREATE TABLE journal (
    id               INTEGER PRIMARY KEY,
    created_at       TEXT NOT NULL,
    summary          TEXT NOT NULL,
    reverts          INTEGER REFERENCES journal (id),
    difference_count INTEGER NOT NULL,
    differences      TEXT NOT NULL,
    changes          TEXT NOT NULL
) STRICT;
CREATE INDEX journal_by_reverted ON journal (reverts);

CREATE TABLE journal_items (
    item  TEXT NOT NULL,
    entry INTEGER NOT NULL REFERENCES journal (id),
    PRIMARY KEY (item, entry)
) STRICT, WITHOUT ROWID;

-- What each file in snapshots/ was found to hold. It only saves reading them again, and may be emptied.
CREATE TABLE snapshot_index (
    id    TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    info  TEXT NOT NULL
) STRICT;

-- Each target's standalone scenario as it was when the target last held, or else when it was pinned.
CREATE TABLE target_baselines (
    target      TEXT PRIMARY KEY,
    held        INTEGER NOT NULL,
    recorded_at TEXT NOT NULL,
    scenario    TEXT NOT NULL
) STRICT;
