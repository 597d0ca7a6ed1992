#include "config/config.h"

#include "base/file.h"
#include "base/text.h"

#include <assert.h>
#include <ini.h>
#include <string.h>

enum {
    MAX_FILE_BYTES = 256 * 1024,
    MAX_LINE_BYTES = 8192,
    MAX_PROBLEMS = 20
};

static const hf_config_key *const KEY_TABLES[] = {
    hf_session_keys, hf_guard_keys,  hf_rule_keys,  hf_index_keys, hf_gate_keys, hf_task_keys,
    hf_memory_keys,  hf_recall_keys, hf_usage_keys, hf_share_keys, hf_lint_keys,
};

typedef struct {
    hf_config *config;
    const char *path;
    hf_config_level level;
    hf_str rest;
    int line;
} reader;

static const hf_config_key *find_key(const char *name) {
    const hf_config_key *wildcard = NULL;
    for (size_t i = 0; i < HF_COUNT(KEY_TABLES); i++) {
        for (const hf_config_key *key = KEY_TABLES[i]; key->name; key++) {
            if (hf_equal(key->name, name))
                return key;
            size_t stem = strlen(key->name) - 1;
            if (key->name[stem] == '*' && strncmp(key->name, name, stem) == 0)
                wildcard = key;
        }
    }
    return wildcard;
}

static hf_setting *find_setting(const hf_config *config, const char *name) {
    for (size_t i = 0; i < config->settings.count; i++)
        if (hf_equal(config->settings.items[i].name, name))
            return &config->settings.items[i];
    return NULL;
}

const char *hf_config_text(const hf_config *config, const char *name) {
    const hf_setting *setting = find_setting(config, name);
    if (setting)
        return setting->value;
    const hf_config_key *key = find_key(name);
    assert(key && "undeclared setting");
    return hf_or(key->fallback, "");
}

bool hf_config_bool(const hf_config *config, const char *name) {
    return hf_equal(hf_config_text(config, name), "true");
}

int64_t hf_config_int(const hf_config *config, const char *name) {
    int64_t value = 0;
    hf_str_to_int(hf_str_of(hf_config_text(config, name)), &value);
    return value;
}

/* Commas inside braces belong to a file pattern such as `*.{c,h}`. */
hf_strings hf_config_list(const hf_config *config, const char *name) {
    char *text = hf_copy(config->arena, hf_config_text(config, name));
    int depth = 0;
    for (char *at = text; *at; at++) {
        depth += (*at == '{') - (*at == '}');
        if (*at == ',' && depth <= 0)
            *at = '\n';
    }
    return hf_strings_split(config->arena, hf_str_of(text), '\n');
}

hf_settings hf_config_section(const hf_config *config, const char *section) {
    const char *wildcard = hf_format(config->arena, "%s.*", section);
    hf_settings found = {0};
    for (size_t i = 0; i < config->settings.count; i++)
        if (hf_equal(config->settings.items[i].key->name, wildcard))
            *HF_PUSH(config->arena, &found) = config->settings.items[i];
    return found;
}

hf_settings hf_config_all(const hf_config *config) {
    hf_settings all = {0};
    for (size_t i = 0; i < HF_COUNT(KEY_TABLES); i++) {
        for (const hf_config_key *key = KEY_TABLES[i]; key->name; key++) {
            size_t before = all.count;
            for (size_t j = 0; j < config->settings.count; j++)
                if (config->settings.items[j].key == key)
                    *HF_PUSH(config->arena, &all) = config->settings.items[j];
            if (all.count == before)
                *HF_PUSH(config->arena, &all) =
                    (hf_setting){key, key->name, hf_or(key->fallback, ""), NULL};
        }
    }
    return all;
}

static void report(const reader *in, int line, const char *problem) {
    hf_config *config = in->config;
    if (config->problems.count < MAX_PROBLEMS)
        hf_strings_add(config->arena, &config->problems,
                       hf_format(config->arena, "%s:%d: %s", in->path, line, problem));
}

static const char *describe_unknown(const hf_config *config, const char *name) {
    hf_settings all = hf_config_all(config);
    hf_strings names = {0};
    for (size_t i = 0; i < all.count; i++)
        hf_strings_add(config->arena, &names, all.items[i].name);
    const char *nearest = hf_text_nearest(name, &names);
    if (nearest)
        return hf_format(config->arena, "unknown key '%.80s'; did you mean '%s'?", name, nearest);
    return hf_format(config->arena, "unknown key '%.80s'; 'holdfast config' lists the keys", name);
}

/* Returns what is wrong with `*value`, or NULL once it is in its standard spelling. */
static const char *check_value(hf_arena *arena, const hf_config_key *key, const char **value) {
    hf_str word = hf_str_of(hf_text_fold(arena, hf_str_of(*value)));
    int64_t number;
    switch (key->type) {
    case HF_KEY_BOOL:
        if (!hf_str_among(word, "true yes on 1 false no off 0"))
            return "true or false";
        *value = hf_str_among(word, "true yes on 1") ? "true" : "false";
        return NULL;
    case HF_KEY_INT:
        if (hf_str_to_int(word, &number) && number >= key->min && number <= key->max)
            return NULL;
        return hf_format(arena, "a whole number from %lld to %lld", (long long)key->min,
                         (long long)key->max);
    case HF_KEY_CHOICE:
        *value = word.ptr;
        return hf_str_among(word, key->choices) ? NULL
                                                : hf_format(arena, "one of: %s", key->choices);
    default:
        return NULL;
    }
}

static size_t choice_position(const hf_config_key *key, const char *value) {
    size_t position = 0;
    hf_str choice;
    for (hf_str rest = hf_str_of(key->choices); hf_str_next(&rest, ' ', &choice); position++)
        if (hf_str_is(choice, value))
            break;
    return position;
}

static bool tightens(const hf_config_key *key, const char *old, const char *value) {
    if (key->type == HF_KEY_CHOICE)
        return choice_position(key, value) >= choice_position(key, old);
    return key->type == HF_KEY_LIST || hf_equal(old, value) ||
           (key->type == HF_KEY_BOOL && hf_equal(value, "true"));
}

static const char *check_reach(const reader *in, const hf_setting *setting) {
    const hf_config_key *key = setting->key;
    if (in->level != HF_LEVEL_USER && key->reach == HF_REACH_USER)
        return "can be set only in your user-wide config.ini; move it there";
    if (in->level != HF_LEVEL_REPOSITORY || key->reach == HF_REACH_ANY)
        return NULL;
    if (key->reach == HF_REACH_PRIVATE)
        return "cannot be set by a repository; move it to a private file ('holdfast config')";
    if (!tightens(key, hf_config_text(in->config, setting->name), setting->value))
        return "can only be made stricter by a repository; move it to a private file "
               "('holdfast config')";
    return NULL;
}

static void store(const reader *in, hf_setting setting) {
    hf_config *config = in->config;
    hf_setting *old = find_setting(config, setting.name);
    bool adds = setting.key->reach == HF_REACH_TIGHTEN || (old && old->path == in->path);
    const char *before = hf_config_text(config, setting.name);
    if (setting.key->type == HF_KEY_LIST && adds && !hf_empty(before))
        setting.value = hf_format(config->arena, "%s, %s", before, setting.value);
    if (!old)
        old = HF_PUSH(config->arena, &config->settings);
    *old = setting;
}

static const char *unquoted(hf_arena *arena, hf_str value) {
    bool quoted = value.len >= 2 && value.ptr[0] == '"' &&
                  hf_str_find(hf_str_from(value, 1), "\"") == value.len - 2;
    return hf_text_repair(arena, quoted ? hf_str_slice(value, 1, value.len - 1) : value);
}

static int take_setting(void *context, const char *section, const char *name, const char *value) {
    const reader *in = context;
    hf_arena *arena = in->config->arena;
    hf_setting setting = {
        .name = section[0] ? hf_format(arena, "%s.%s", section, name) : hf_copy(arena, name),
        .value = unquoted(arena, hf_str_of(value)),
        .path = in->path,
    };
    setting.key = find_key(setting.name);
    if (!setting.key) {
        report(in, in->line, describe_unknown(in->config, setting.name));
        return 1;
    }
    const char *wanted = check_value(arena, setting.key, &setting.value);
    const char *refusal = wanted ? hf_format(arena, "is '%.80s' but must be %s", value, wanted)
                                 : check_reach(in, &setting);
    if (refusal)
        report(in, in->line, hf_format(arena, "'%s' %s", setting.name, refusal));
    else
        store(in, setting);
    return 1;
}

static char *read_line(char *into, int capacity, void *context) {
    reader *in = context;
    hf_str line;
    if (!hf_str_next_line(&in->rest, &line))
        return NULL;
    in->line++;
    line = hf_str_trim(line);
    if (line.len + 2 > (size_t)capacity) {
        report(in, in->line, "the line is too long; repeat a list's key on several lines");
        line.len = 0;
    }
    memcpy(into, line.ptr, line.len);
    into[line.len] = '\n';
    into[line.len + 1] = '\0';
    return into;
}

void hf_config_parse(hf_config *config, hf_str text, const char *path, hf_config_level level) {
    reader in = {.config = config, .path = path, .level = level, .rest = hf_str_skip_bom(text)};
    if (text.len > 0 && memchr(text.ptr, '\0', text.len)) {
        report(&in, 1, "the file is not UTF-8 text; save it as UTF-8");
        return;
    }
#ifdef HF_INIH_RUNTIME_OPTIONS
    ini_max_line = MAX_LINE_BYTES;
#endif
    int bad_line = ini_parse_stream(read_line, &in, take_setting, &in);
    if (bad_line > 0)
        report(&in, bad_line, "expected '[section]' or 'key = value'");
}

void hf_config_load(hf_config *config, const char *path, hf_config_level level) {
    if (!hf_file_exists(path))
        return;
    hf_str text;
    hf_err err;
    if (hf_file_read(config->arena, path, MAX_FILE_BYTES, &text, &err) == HF_OK)
        hf_config_parse(config, text, path, level);
    else
        hf_strings_add(config->arena, &config->problems, hf_copy(config->arena, err.message));
}
