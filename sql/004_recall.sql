CREATE VIRTUAL TABLE memory_search USING fts5 (text, tokenize = 'porter unicode61');
