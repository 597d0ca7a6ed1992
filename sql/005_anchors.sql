-- `symbol` is '' for a whole file. `content` is the hash of the file's bytes, `marks` has a short
-- hash for each line, and `moved` is where the code was last found when `path` lacked it.
CREATE TABLE anchor (
  owner TEXT, path TEXT, symbol TEXT, fingerprint INT, content INT, marks TEXT, moved TEXT,
  PRIMARY KEY (owner, path, symbol),
  UNIQUE (path, owner, symbol), UNIQUE (moved, owner, path, symbol)
) WITHOUT ROWID;

-- The ledger: src/journal/ledger/ledger.h says what the columns mean.
CREATE TABLE seen (
  session TEXT, agent TEXT, path TEXT, stamp INT, views TEXT, unproven INT, lenient INT, at INT,
  written_at INT, PRIMARY KEY (session, agent, path)
) WITHOUT ROWID;

-- One row for each place that a fix changed: see src/rules/bugs/fix.h.
CREATE TABLE fix (
  path TEXT, id TEXT, part INT, symbol TEXT, story TEXT, source TEXT, origin TEXT, revision TEXT,
  at INT, above TEXT, removed TEXT, added TEXT, below TEXT, PRIMARY KEY (path, id, part)
) WITHOUT ROWID;
