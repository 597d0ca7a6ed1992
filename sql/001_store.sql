-- Every hook parses the whole schema, so it stays small: no triggers, no views, and no comments
-- inside a statement. Times are milliseconds since 1970.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;

CREATE TABLE audit (
  id INTEGER PRIMARY KEY, at INT, actor TEXT, session TEXT, action TEXT, subject TEXT, detail TEXT
);
CREATE INDEX audit_session ON audit (session);
