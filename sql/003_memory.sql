-- src/memory/memory.h says what the columns mean. A memory is valid from `valid_from` until
-- `valid_to`, which is NULL while it holds. The indexes are written as constraints, which are
-- cheaper for a hook to parse than statements of their own.
CREATE TABLE memory (
  seq INTEGER PRIMARY KEY, id TEXT UNIQUE, text TEXT, kind TEXT, topic TEXT, key TEXT, thread TEXT,
  origin TEXT, confirmed INT, pinned INT, confidence REAL, sources INT, session TEXT,
  transcript TEXT, created_at INT, valid_from INT, valid_to INT, state TEXT, successor TEXT,
  rivals TEXT, changed_at INT, renewed_at INT, review_at INT, as_is INT, tags TEXT, reasons TEXT,
  rejected TEXT, entity TEXT, entity_type TEXT, relation TEXT, target TEXT, evidence TEXT,
  hash INT, standing INT, UNIQUE (hash, seq), UNIQUE (standing, topic, valid_from, seq)
);

-- For undo: each memory as it was, in JSON, before a batch of changes. NULL if the batch added it.
CREATE TABLE memory_change (
  id INTEGER PRIMARY KEY, batch INT, at INT, actor TEXT, session TEXT, action TEXT, memory TEXT,
  earlier TEXT
);
