/* json.h: json-c with arena lifetimes. Readers accept NULL and values of the wrong type. */
#pragma once

#include "base/err.h"
#include "base/str.h"

#include <json-c/json.h>

typedef struct json_object hf_json;

enum {
    HF_JSON_MAX_DEPTH = 128
};

/* The arena owns the values that these return, and everything later put inside them. */
hf_json *hf_json_object(hf_arena *arena);
hf_json *hf_json_array(hf_arena *arena);
hf_json *hf_json_own(hf_arena *arena, hf_json *value);

/* Parses one strict JSON value, after an optional BOM. On failure, and for `null`, it returns NULL
 * and `err` has the cause and line; the caller adds which file or input that was. */
hf_json *hf_json_parse(hf_arena *arena, hf_str text, hf_err *err);

const char *hf_json_dump(hf_arena *arena, hf_json *value); /* On one line. */
const char *hf_json_dump_pretty(hf_arena *arena, hf_json *value);
const char *hf_json_quoted(hf_arena *arena, const char *text); /* As a JSON string. */

hf_json *hf_json_get(const hf_json *object, const char *key);
bool hf_json_is_object(const hf_json *value);
size_t hf_json_count(const hf_json *array);
hf_json *hf_json_at(const hf_json *array, size_t index);
const char *hf_json_as_text(const hf_json *value);                /* NULL unless a string. */
const char *hf_json_text(const hf_json *object, const char *key); /* NULL unless a string. */
int64_t hf_json_int(const hf_json *object, const char *key, int64_t fallback);
int64_t hf_json_time(const hf_json *object, const char *key); /* 0 unless ISO 8601. */
double hf_json_real(const hf_json *object, const char *key, double fallback);
bool hf_json_bool(const hf_json *object, const char *key);
bool hf_json_has_text(const hf_json *array, const char *text);
/* The strings of an array, or a lone string as a list of one. */
hf_strings hf_json_strings(hf_arena *arena, const hf_json *object, const char *key);

/* Text is repaired to valid UTF-8; NULL becomes null. */
void hf_json_set_text(hf_json *object, const char *key, const char *text);
void hf_json_set_int(hf_json *object, const char *key, int64_t value);
void hf_json_set_real(hf_json *object, const char *key, double value);
void hf_json_set_bool(hf_json *object, const char *key, bool value);
void hf_json_set_time(hf_json *object, const char *key, int64_t time_ms); /* 0 becomes null. */
void hf_json_set_strings(hf_json *object, const char *key, const hf_strings *list);
void hf_json_set(hf_json *object, const char *key, hf_json *shared); /* Takes a new reference. */
hf_json *hf_json_set_object(hf_json *object, const char *key);
hf_json *hf_json_set_array(hf_json *object, const char *key);

void hf_json_push(hf_json *array, hf_json *shared); /* Takes a new reference. */
void hf_json_push_text(hf_json *array, const char *text);
hf_json *hf_json_push_object(hf_json *array);
