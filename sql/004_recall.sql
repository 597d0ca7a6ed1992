-- The rowid is the memory's `seq`; `terms` is its text as src/memory/recall/terms.h splits and stems
-- it. Ranking reads `terms` back, so the index needs no positions and no sizes.
CREATE VIRTUAL TABLE memory_search USING fts5 (
  terms, tokenize = "ascii tokenchars '_+#@'''", detail = none, columnsize = 0
);

-- Hooks read the latest entries of a term, for which FTS5 decodes a whole page of each segment.
INSERT INTO memory_search (memory_search, rank) VALUES ('pgsz', 990);
