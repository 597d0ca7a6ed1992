-- `id` is the host's; `parent` the session that this one was forked from. `branch` and `head` are
-- as of the last turn.
CREATE TABLE session (
  id TEXT PRIMARY KEY, host TEXT, worktree TEXT, transcript TEXT, parent TEXT, branch TEXT,
  head TEXT, turn INT, started_at INT, last_at INT, ended_at INT, summary TEXT
) WITHOUT ROWID;

-- src/journal/journal.h says what the columns mean for each kind. `agent` is '' for the main one.
CREATE TABLE event (
  id INTEGER PRIMARY KEY, session TEXT, agent TEXT, turn INT, at INT, kind TEXT, subject TEXT,
  detail TEXT, status INT, ref TEXT, signature TEXT
);
CREATE INDEX event_kind ON event (session, kind);

-- What an agent's present context already holds.
CREATE TABLE shown (
  session TEXT, agent TEXT, key TEXT, PRIMARY KEY (session, agent, key)
) WITHOUT ROWID;

-- Each brief that was given. `items` is JSON; the last four columns audit a compaction.
CREATE TABLE receipt (
  id INTEGER PRIMARY KEY, session TEXT, agent TEXT, at INT, kind TEXT, text TEXT, items TEXT,
  cause TEXT, tokens_before INT, tokens_after INT, summary_tokens INT
);
