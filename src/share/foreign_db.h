/* foreign_db.h: reading another program's SQLite file without touching it or its folder. */
#pragma once

#include "base/json.h"

/* The rows of `table` (a constant) as an array of objects, oldest first. A text that is a JSON
 * object or array is parsed if its column is one of `json_columns`, separated by spaces. After a
 * failure, `*problem` is set and the array has what could be read. */
hf_json *hf_foreign_rows(hf_arena *arena, const char *path, const char *table,
                         const char *json_columns, const char **problem);
