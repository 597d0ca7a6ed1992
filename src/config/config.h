/* config.h: settings from config.ini at the user, repository and private project level. */
#pragma once

#include "base/str.h"
#include "config/key.h"

typedef enum {
    HF_LEVEL_USER,
    HF_LEVEL_PRIVATE,
    HF_LEVEL_REPOSITORY
} hf_config_level;

typedef struct {
    const hf_config_key *key;
    const char *name; /* The full name, also where the key is a wildcard. */
    const char *value;
    const char *path; /* The file that set it. */
} hf_setting;

typedef HF_LIST(hf_setting) hf_settings;

/* Start one with `{.arena = arena}`: every key then has its fallback. */
typedef struct {
    hf_arena *arena;
    hf_settings settings;
    hf_strings problems; /* "file:line: what is wrong and what to do"; those lines are skipped. */
} hf_config;

/* Lays a file over what was read before. An absent file is no problem. */
void hf_config_load(hf_config *config, const char *path, hf_config_level level);
void hf_config_parse(hf_config *config, hf_str text, const char *path, hf_config_level level);

/* `name` must be a declared key of the right type. */
bool hf_config_bool(const hf_config *config, const char *name);
int64_t hf_config_int(const hf_config *config, const char *name);
const char *hf_config_text(const hf_config *config, const char *name); /* Also for a choice. */
hf_strings hf_config_list(const hf_config *config, const char *name);

/* The settings given in files under a wildcard key such as "topics.*". */
hf_settings hf_config_section(const hf_config *config, const char *section);

/* Every key with its present value; `path` is NULL for a fallback. */
hf_settings hf_config_all(const hf_config *config);
