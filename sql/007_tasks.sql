-- What each worktree's task files held when they were last read. `key` and `context` are hashes of
-- the title and of its parent; `twin` counts equal titles there.
CREATE TABLE task (
  worktree TEXT, id TEXT, file TEXT, key INT, context INT, twin INT, status INT, title TEXT,
  origin TEXT, gone_at INT, PRIMARY KEY (worktree, id)
) WITHOUT ROWID;

-- Claims, the inbox, waiting changes and checkpoints, as JSON: see src/tasks/records.h.
CREATE TABLE task_record (
  kind TEXT, id TEXT, at INT, body TEXT, PRIMARY KEY (kind, id)
) WITHOUT ROWID;
