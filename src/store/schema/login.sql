-- What the program made for itself: the cookie's signing secret, a salt, a generated password's hash.
CREATE TABLE secrets (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    data TEXT NOT NULL,
    expires_at INTEGER NOT NULL -- Unix seconds
) STRICT;
