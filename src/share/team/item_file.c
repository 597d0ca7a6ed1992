#include "share/team/item_file.h"

#include "base/id.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

#define FENCE "---"

/* --- Writing. A value is plain words where YAML would read it so, and JSON otherwise. --- */

static bool is_plain(const char *text) {
    hf_str whole = hf_str_of(text);
    return whole.len > 0 && hf_is_word(text[0]) && hf_str_trim(whole).len == whole.len &&
           !strpbrk(text, "\n\r\t") && !hf_contains(text, ": ") && !hf_contains(text, " #") &&
           !hf_ends(text, ":");
}

static const char *spelled(hf_arena *arena, hf_json *value) {
    const char *text = hf_json_as_text(value);
    return is_plain(text) ? text : hf_json_dump(arena, value);
}

const char *hf_item_file_format(hf_arena *arena, const hf_version *version) {
    hf_buf out = {.arena = arena};
    hf_json *object = hf_version_to_json(arena, version);
    hf_buf_puts(&out, FENCE "\n");
    json_object_object_foreach(object, name, value) {
        if (hf_equal(name, "text"))
            continue;
        hf_buf_printf(&out, "%s:", name);
        for (size_t i = 0; i < hf_json_count(value); i++)
            hf_buf_printf(&out, "\n  - %s", spelled(arena, hf_json_at(value, i)));
        if (hf_json_count(value) == 0)
            hf_buf_printf(&out, " %s", spelled(arena, value));
        hf_buf_putc(&out, '\n');
    }
    hf_buf_puts(&out, FENCE "\n");
    if (hf_json_text(object, "text"))
        hf_buf_printf(&out, "\n%s\n", hf_json_text(object, "text"));
    return hf_buf_text(&out);
}

const char *hf_item_file_path(hf_arena *arena, const hf_version *version) {
    uint64_t hash = hf_hash(hf_str_of(hf_version_dump(arena, version)), 0);
    return hf_format(arena, "%s/%s-%.8s.md",
                     version->id[0] == HF_ITEM_RULE ? HF_TEAM_RULES : HF_TEAM_MEMORIES, version->id,
                     hf_hash_hex(arena, hash));
}

/* --- Reading --- */

const char *hf_item_file_id(hf_arena *arena, const char *path) {
    char kind = hf_starts(path, HF_TEAM_RULES "/") ? HF_ITEM_RULE : HF_ITEM_MEMORY;
    const char *name = hf_path_name(path);
    hf_str id = hf_str_slice(hf_str_of(name), 0, HF_ID_LENGTH);
    if (name[0] == kind && hf_item_id_is_valid(id) && name[HF_ID_LENGTH] == '-')
        return hf_str_copy(arena, id);
    return hf_item_id_derive(arena, kind, name);
}

/* NULL if it starts as JSON and is none. */
static hf_json *read_value(hf_arena *arena, hf_str text) {
    hf_err ignored;
    if (strchr("\"[{", text.ptr[0]))
        return hf_json_parse(arena, text, &ignored);
    if (text.len > 1 && text.ptr[0] == '\'' && hf_str_ends(text, "'"))
        text = hf_str_slice(text, 1, text.len - 1);
    return hf_json_own(arena, json_object_new_string(hf_str_copy(arena, text)));
}

/* `*list` names the field that a line "- value" would add to. */
static bool read_line(hf_arena *arena, hf_str line, hf_json *object, const char **list) {
    if (hf_str_starts(line, "- ")) {
        hf_json *value = read_value(arena, hf_str_trim(hf_str_from(line, 2)));
        if (!value || !*list)
            return false;
        hf_json *array = hf_json_get(object, *list);
        hf_json_push(array ? array : hf_json_set_array(object, *list), value);
        return true;
    }
    size_t colon = hf_str_find(line, ":");
    if (colon == HF_NOT_FOUND)
        return false;
    const char *name = hf_str_copy(arena, hf_str_trim(hf_str_slice(line, 0, colon)));
    hf_str text = hf_str_trim(hf_str_from(line, colon + 1));
    int64_t number = 0;
    *list = text.len == 0 ? name : NULL;
    if (hf_json_get(object, name))
        return false;
    if (hf_equal(name, "revision") && hf_str_to_int(text, &number))
        hf_json_set_int(object, name, number);
    else if (text.len > 0)
        hf_json_set(object, name, read_value(arena, text));
    return *list || hf_json_get(object, name);
}

/* Takes the front matter, if there is any, off `*rest`. */
static hf_status read_front_matter(hf_arena *arena, hf_str *rest, hf_json *object, hf_err *err) {
    hf_str after = *rest;
    hf_str line;
    if (!hf_str_next_line(&after, &line) || !hf_str_is(hf_str_trim(line), FENCE))
        return HF_OK;
    const char *list = NULL;
    for (size_t number = 2; hf_str_next_line(&after, &line); number++) {
        line = hf_str_trim(line);
        if (hf_str_is(line, FENCE)) {
            *rest = after;
            return HF_OK;
        }
        if (line.len > 0 && line.ptr[0] != '#' && !read_line(arena, line, object, &list))
            return hf_fail(err, HF_ERR_INVALID,
                           "line %zu must be 'name: value' with a new name, and valid JSON if the "
                           "value starts with a quote or a bracket",
                           number);
    }
    return hf_fail(err, HF_ERR_INVALID, "its front matter has no closing '" FENCE "'; add one");
}

hf_status hf_item_file_parse(hf_arena *arena, const char *id, hf_str content, hf_version *version,
                             hf_err *err) {
    if (!hf_text_is_valid(content))
        return hf_fail(err, HF_ERR_INVALID, "it is not UTF-8 text; save it as that");
    hf_str rest = hf_str_trim(hf_str_skip_bom(content));
    if (hf_str_starts(rest, "<<<<<<< ") || hf_str_find(rest, "\n<<<<<<< ") != HF_NOT_FOUND)
        return hf_fail(err, HF_ERR_INVALID, "it has git's conflict markers; resolve them");
    hf_json *object = hf_json_object(arena);
    HF_CHECK(read_front_matter(arena, &rest, object, err));
    hf_json_set_text(object, "text", hf_str_copy(arena, hf_str_trim(rest)));
    return hf_version_accept(arena, id, object, version, err);
}
