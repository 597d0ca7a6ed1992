#include "share/version.h"

#include "base/clock.h"
#include "base/id.h"
#include "base/text.h"
#include "memory/remember.h"
#include "rules/matcher.h"
#include "rules/rule.h"
#include "scan/injection.h"
#include "scan/redact.h"

#include <string.h>

#define STATE_NAMES "active retired superseded purged"

typedef enum {
    PROSE,
    NAME,
    ITEM_ID,
    TIME,
    LINES,
    MATCHER,
    ANCHORS
} field_type;

typedef struct {
    const char *name;
    const char *kinds;
    field_type type;
    bool is_required;
    const char *choices;
} field;

/* All that ever leaves a machine. Evidence, quoted prompts and transcripts are not here. */
static const field FIELDS[] = {
    {"kind", "m", NAME, .choices = HF_MEMORY_KINDS},
    {"topic", "m", PROSE},
    {"key", "m", PROSE},
    {"severity", "r", NAME, .choices = HF_SEVERITIES},
    {"matcher", "r", MATCHER, .is_required = true},
    {"needs", "r", MATCHER},
    {"branches", "r", LINES},
    {"instead", "r", PROSE},
    {"wrong", "r", PROSE},
    {"right", "r", PROSE},
    {"asserted_by", "mr", NAME, .choices = "user agent tool team import"},
    {"created_at", "r", TIME},
    {"valid_from", "m", TIME},
    {"valid_to", "m", TIME},
    {"review_at", "m", TIME},
    {"successor", "m", ITEM_ID},
    {"replaced_by", "r", ITEM_ID},
    {"entity", "m", PROSE},
    {"entity_type", "m", PROSE},
    {"relation", "m", PROSE},
    {"target", "m", PROSE},
    {"reasons", "m", LINES},
    {"rejected", "m", LINES},
    {"anchors", "mr", ANCHORS},
    {"text", "mr", PROSE, .is_required = true},
    {"task", "c", NAME, .is_required = true},
    {"holder", "c", PROSE, .is_required = true},
    {"replica", "c", NAME, .is_required = true},
    {"session", "c", NAME},
    {"worktree", "c", NAME},
    {"taken_at", "c", TIME, .is_required = true},
    {"expires_at", "c", TIME, .is_required = true},
};

/* --- Merging --- */

hf_version hf_version_merge(hf_version a, hf_version b) {
    if (!a.id || !b.id)
        return a.id ? a : b;
    if ((a.state == HF_VERSION_PURGED) != (b.state == HF_VERSION_PURGED))
        return a.state == HF_VERSION_PURGED ? a : b;
    if (a.revision != b.revision)
        return a.revision > b.revision ? a : b;
    if (a.state != b.state)
        return a.state > b.state ? a : b;
    hf_arena scratch = {0};
    int order = strcmp(hf_json_dump(&scratch, a.fields), hf_json_dump(&scratch, b.fields));
    hf_arena_release(&scratch);
    return order >= 0 ? a : b;
}

int64_t hf_version_next_revision(const hf_version *version) {
    return HF_MIN(version->revision + 1, HF_MAX_REVISION);
}

/* --- Names --- */

const char *hf_version_state_name(hf_version_state state) {
    static const char *const names[] = {"active", "retired", "superseded", "purged"};
    return names[state];
}

static hf_version_state state_of(const hf_json *source) {
    hf_version_state state = HF_VERSION_PURGED;
    while (state > HF_VERSION_ACTIVE &&
           !hf_equal(hf_json_text(source, "state"), hf_version_state_name(state)))
        state--;
    bool has_ended = state == HF_VERSION_ACTIVE && hf_json_get(source, "valid_to");
    return has_ended ? HF_VERSION_SUPERSEDED : state;
}

bool hf_item_id_is_valid(hf_str id) {
    for (size_t i = 0; i < id.len; i++)
        if (!hf_is_digit(id.ptr[i]) && (id.ptr[i] < 'a' || id.ptr[i] > 'z'))
            return false;
    return id.len == HF_ID_LENGTH && strchr("mrc", id.ptr[0]);
}

const char *hf_item_id_derive(hf_arena *arena, char kind, const char *name) {
    return hf_format(arena, "%c%s%.3s", kind, hf_hash_hex(arena, hf_hash(hf_str_of(name), 0)),
                     hf_hash_hex(arena, hf_hash(hf_str_of(name), 1)));
}

/* --- Making one --- */

/* As it will be after a trip through git and an editor. */
static const char *tidied(hf_arena *arena, const char *text) {
    hf_buf out = {.arena = arena};
    for (hf_str rest = hf_str_of(text), piece; hf_str_next(&rest, '\r', &piece);)
        hf_buf_add(&out, piece);
    return hf_str_copy(arena, hf_str_trim(hf_buf_str(&out)));
}

static void copy_field(hf_arena *arena, const field *known, const hf_json *from, hf_json *to) {
    hf_json *value = hf_json_get(from, known->name);
    if (known->type == LINES) {
        hf_strings lines = hf_json_strings(arena, from, known->name);
        if (lines.count > 0)
            hf_json_set_strings(to, known->name, &lines);
    } else if (known->type == MATCHER || known->type == ANCHORS) {
        if (hf_json_is_object(value) || hf_json_count(value) > 0)
            hf_json_set(to, known->name, value);
    } else {
        const char *text = tidied(arena, hf_json_as_text(value));
        if (!hf_empty(text))
            hf_json_set_text(to, known->name, text);
    }
}

hf_version hf_version_make(hf_arena *arena, const char *id, int64_t revision,
                           hf_version_state state, const hf_json *source) {
    hf_json *fields = hf_json_object(arena);
    uint64_t content = hf_hash(hf_str_of(id), state);
    for (size_t i = 0; i < HF_COUNT(FIELDS) && state != HF_VERSION_PURGED; i++) {
        const char *name = FIELDS[i].name;
        if (!strchr(FIELDS[i].kinds, id[0]) || !hf_json_get(source, name))
            continue;
        copy_field(arena, &FIELDS[i], source, fields);
        hf_json *value = hf_json_get(fields, name);
        if (value && !hf_equal(name, "asserted_by"))
            content =
                hf_hash(hf_str_of(hf_json_dump(arena, value)), hf_hash(hf_str_of(name), content));
    }
    return (hf_version){id, revision, state, fields, (int64_t)content};
}

hf_json *hf_version_to_json(hf_arena *arena, const hf_version *version) {
    hf_json *object = hf_json_object(arena);
    if (version->state != HF_VERSION_ACTIVE)
        hf_json_set_text(object, "state", hf_version_state_name(version->state));
    if (version->revision > 1)
        hf_json_set_int(object, "revision", version->revision);
    json_object_object_foreach(version->fields, name, value) {
        hf_json_set(object, name, value);
    }
    return object;
}

const char *hf_version_dump(hf_arena *arena, const hf_version *version) {
    return hf_json_dump(arena, hf_version_to_json(arena, version));
}

static hf_version from_json(hf_arena *arena, const char *id, const hf_json *source) {
    return hf_version_make(arena, id, hf_json_int(source, "revision", 1), state_of(source), source);
}

hf_version hf_version_load(hf_arena *arena, const char *id, const char *dump) {
    hf_err ignored;
    const hf_json *source = dump ? hf_json_parse(arena, hf_str_of(dump), &ignored) : NULL;
    return source ? from_json(arena, id, source) : (hf_version){0};
}

/* --- Checking what comes from outside --- */

static hf_status check_prose(hf_arena *arena, const char *name, const char *text, hf_err *err) {
    if (!text)
        return hf_fail(err, HF_ERR_INVALID, "its %s must be text", name);
    if (strlen(text) > HF_MEMORY_MAX_BYTES)
        return hf_fail(err, HF_ERR_INVALID, "its %s is longer than %d bytes; shorten it", name,
                       HF_MEMORY_MAX_BYTES);
    if (!hf_equal(hf_redact(arena, text), text))
        return hf_fail(err, HF_ERR_REFUSED, "its %s holds a secret; take that out", name);
    hf_strings signs = hf_injection_signs(arena, hf_str_of(text));
    if (signs.count > 0)
        return hf_fail(err, HF_ERR_REFUSED, "its %s reads like a prompt injection (%s); reword it",
                       name, signs.items[0]);
    return HF_OK;
}

static hf_status check_lines(hf_arena *arena, const char *name, hf_json *value, hf_err *err) {
    if (!json_object_is_type(value, json_type_array))
        return check_prose(arena, name, hf_json_as_text(value), err);
    for (size_t i = 0; i < hf_json_count(value); i++)
        HF_CHECK(check_prose(arena, name, hf_json_as_text(hf_json_at(value, i)), err));
    return HF_OK;
}

static hf_status check_anchors(hf_arena *arena, hf_json *value, hf_err *err) {
    if (!json_object_is_type(value, json_type_array))
        return hf_fail(err, HF_ERR_INVALID, "its anchors must be a list");
    for (size_t i = 0; i < hf_json_count(value); i++) {
        const hf_json *anchor = hf_json_at(value, i);
        HF_CHECK(check_prose(arena, "anchor's path", hf_json_text(anchor, "path"), err));
        HF_CHECK(check_prose(arena, "anchor", hf_or(hf_json_text(anchor, "symbol"), ""), err));
    }
    return HF_OK;
}

static hf_status check_choice(const char *name, hf_json *value, const char *choices, hf_err *err) {
    if (!value || hf_str_among(hf_str_of(hf_json_as_text(value)), choices))
        return HF_OK;
    return hf_fail(err, HF_ERR_INVALID, "its %s must be one of: %s", name, choices);
}

static hf_status check_field(hf_arena *arena, const field *known, hf_json *value, hf_err *err) {
    const char *text = hf_json_as_text(value);
    int64_t time_ms = 0;
    switch (known->type) {
    case PROSE:
        return check_prose(arena, known->name, text, err);
    case LINES:
        return check_lines(arena, known->name, value, err);
    case ANCHORS:
        return check_anchors(arena, value, err);
    case MATCHER:
        if (hf_secret_kind(arena, hf_str_of(hf_json_dump(arena, value))))
            return hf_fail(err, HF_ERR_REFUSED, "its %s holds a secret; take that out",
                           known->name);
        return hf_matcher_check(arena, value, err);
    case TIME:
        if (hf_time_parse(hf_str_of(text), &time_ms))
            return HF_OK;
        return hf_fail(err, HF_ERR_INVALID, "its %s must be a time like 2026-03-09", known->name);
    case ITEM_ID:
        if (hf_item_id_is_valid(hf_str_of(text)))
            return HF_OK;
        return hf_fail(err, HF_ERR_INVALID, "its %s must be a whole id", known->name);
    case NAME:
        break;
    }
    if (known->choices)
        return check_choice(known->name, value, known->choices, err);
    return text ? HF_OK : hf_fail(err, HF_ERR_INVALID, "its %s must be text", known->name);
}

hf_status hf_version_accept(hf_arena *arena, const char *id, const hf_json *source,
                            hf_version *version, hf_err *err) {
    if (!hf_item_id_is_valid(hf_str_of(id)) || !hf_json_is_object(source))
        return hf_fail(err, HF_ERR_INVALID, "it is no memory, rule or claim");
    int64_t revision = hf_json_get(source, "revision") ? hf_json_int(source, "revision", 0) : 1;
    if (revision < 1 || revision > HF_MAX_REVISION)
        return hf_fail(err, HF_ERR_INVALID, "its revision must be a number from 1");
    HF_CHECK(check_choice("state", hf_json_get(source, "state"), STATE_NAMES, err));
    hf_version made = from_json(arena, id, source);
    for (size_t i = 0; i < HF_COUNT(FIELDS) && made.state != HF_VERSION_PURGED; i++) {
        const field *known = &FIELDS[i];
        if (!strchr(known->kinds, id[0]))
            continue;
        if (hf_json_get(source, known->name))
            HF_CHECK(check_field(arena, known, hf_json_get(source, known->name), err));
        if (known->is_required && !hf_json_get(made.fields, known->name))
            return hf_fail(err, HF_ERR_INVALID, "it has no %s; add one", known->name);
    }
    *version = made;
    return HF_OK;
}
