/* toml_table.h: one table of a TOML file, found and changed so that all else keeps its bytes. */
#pragma once

#include "base/err.h"
#include "base/str.h"

#include <tree_sitter/api.h>

typedef struct {
    hf_arena *arena;
    hf_str text;
    const char *name; /* With dots: "mcp_servers.holdfast". */
    TSNode root;
    TSNode node;    /* Null if there is no such [table]. */
    bool is_inline; /* It, or a table above it, is written so that no [table] can be added. */
} hf_toml_table;

/* Fails, naming the line, if `text` is not TOML. */
hf_status hf_toml_find(hf_arena *arena, const char *text, const char *name, hf_toml_table *table,
                       hf_err *err);

/* A value as it is written, without the quotes of a string; NULL if it is absent. */
const char *hf_toml_get(const hf_toml_table *table, const char *key);

/* These return the file's new text. `value` is TOML. Setting a key adds the table if need be. */
const char *hf_toml_set(const hf_toml_table *table, const char *key, const char *value);
const char *hf_toml_remove(const hf_toml_table *table); /* With the tables below it. */
