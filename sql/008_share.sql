-- The latest version of each shared item: src/share/team/ledger.h says what the columns mean.
-- `server_digest` and `server_write` tell what the fleet's server is known to have.
CREATE TABLE shared (
  id TEXT PRIMARY KEY, content, digest, local, mark, held, approved, file, file_revision,
  fleet, server_digest, server_write, version
);

-- Each file that was seen under .holdfast/. `stamp` is NULL while the worktree lacks it, and
-- `version` once it has been deleted.
CREATE TABLE shared_file (
  item, path, worktree, stamp, hash, problem, version, PRIMARY KEY (item, path, worktree)
) WITHOUT ROWID;
