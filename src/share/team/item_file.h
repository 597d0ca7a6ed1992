/* item_file.h: a version as a Markdown file: its fields as front matter, and then its text. */
#pragma once

#include "share/version.h"

#define HF_TEAM_DIR ".holdfast"
#define HF_TEAM_MEMORIES ".holdfast/memories"
#define HF_TEAM_RULES ".holdfast/rules"

const char *hf_item_file_format(hf_arena *arena, const hf_version *version);

/* Relative to the project. It has the id and a hash of the content, so two branches never write
 * different content to one name: that is why git merges them without a conflict. */
const char *hf_item_file_path(hf_arena *arena, const hf_version *version);

/* The item that the file at `path` belongs to. One that a person named gets an id from its name. */
const char *hf_item_file_id(hf_arena *arena, const char *path);

/* Checks it as hf_version_accept() does. Front matter is optional. */
hf_status hf_item_file_parse(hf_arena *arena, const char *id, hf_str content, hf_version *version,
                             hf_err *err);
