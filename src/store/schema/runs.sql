-- What the history lists. The bulk is apart, so that a search reads little.
CREATE TABLE runs (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    system TEXT NOT NULL,
    title TEXT NOT NULL,
    finding TEXT NOT NULL,
    about TEXT NOT NULL,
    -- In lower case, which SQLite itself knows only for ASCII.
    search TEXT NOT NULL,
    created_at TEXT NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0,
    share_token TEXT UNIQUE
) STRICT;

CREATE TABLE run_contents (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    -- Format 1 is JSON, compressed with zlib.
    format INTEGER NOT NULL,
    contents BLOB NOT NULL
) STRICT;

CREATE TABLE run_citations (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    analysis TEXT NOT NULL,
    PRIMARY KEY (run, analysis)
) STRICT;
