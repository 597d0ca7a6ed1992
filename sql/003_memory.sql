-- src/memory/memory.h says what the columns mean. A memory is valid from `valid_from` until
-- `valid_to`, which is NULL while it holds.
CREATE TABLE memory (
  seq INTEGER PRIMARY KEY, id TEXT UNIQUE, text TEXT, kind TEXT, topic TEXT, key TEXT, thread TEXT,
  origin TEXT, confirmed INT, pinned INT, confidence REAL, sources INT, session TEXT,
  transcript TEXT, created_at INT, valid_from INT, valid_to INT
);
