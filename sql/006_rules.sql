-- src/rules/rule.h says what the columns mean. The triggers of the active rules are kept together
-- in meta, so that a hook reads one row.
CREATE TABLE rule (
  seq INTEGER PRIMARY KEY, id TEXT UNIQUE, text, quote, matcher, needs, branches, alternative, bad,
  good, severity, origin, how, state, session, successor, corrections, created_at, changed_at, fires
);
