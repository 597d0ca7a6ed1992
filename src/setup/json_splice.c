#include "setup/json_splice.h"

typedef struct {
    hf_arena *arena;
    hf_buf out;
    const char *line_end; /* "" in a document on one line. */
    hf_str indent;
} writer;

/* A value in the old text. */
typedef struct {
    hf_json *value;
    hf_str text;
} piece;

typedef struct {
    hf_str lead;     /* The white space before it. */
    hf_str label;    /* The key and its colon; empty in an array. */
    const char *key; /* NULL in an array. */
    piece old;
} member;

typedef HF_LIST(member) members;

static void write_changed(writer *to, piece old, hf_json *wanted, size_t depth);

static bool is_array(const hf_json *value) {
    return json_object_is_type(value, json_type_array);
}

static hf_str take_space(hf_str *rest) {
    size_t len = 0;
    while (len < rest->len && hf_is_space(rest->ptr[len]))
        len++;
    hf_str space = hf_str_slice(*rest, 0, len);
    *rest = hf_str_from(*rest, len);
    return space;
}

/* json-c says where the value ends. */
static piece take_value(hf_arena *arena, hf_str *rest) {
    struct json_tokener *tokener = json_tokener_new_ex(HF_JSON_MAX_DEPTH);
    if (!tokener)
        hf_out_of_memory();
    hf_json *value = json_tokener_parse_ex(tokener, rest->ptr, (int)rest->len);
    hf_str text = hf_str_trim(hf_str_slice(*rest, 0, json_tokener_get_parse_end(tokener)));
    json_tokener_free(tokener);
    *rest = hf_str_from(*rest, text.len);
    return (piece){hf_json_own(arena, value), text};
}

/* `*tail` gets the white space before the closing bracket. */
static members members_of(hf_arena *arena, piece container, hf_str *tail) {
    members list = {0};
    hf_str rest = hf_str_from(container.text, 1);
    for (*tail = take_space(&rest); rest.len > 1;) {
        member *next = HF_PUSH(arena, &list);
        *next = (member){.lead = *tail, .label = {rest.ptr, 0}};
        if (!is_array(container.value)) {
            next->key = hf_or(hf_json_as_text(take_value(arena, &rest).value), "");
            take_space(&rest);
            rest = hf_str_from(rest, 1);
            take_space(&rest);
            next->label.len = (size_t)(rest.ptr - next->label.ptr);
        }
        next->old = take_value(arena, &rest);
        *tail = take_space(&rest);
        if (rest.len > 1) {
            rest = hf_str_from(rest, 1);
            *tail = take_space(&rest);
        }
    }
    return list;
}

static void write_line_start(writer *to, size_t depth) {
    hf_buf_puts(&to->out, to->line_end);
    for (size_t i = 0; i < depth; i++)
        hf_buf_add(&to->out, to->indent);
}

static void write_new(writer *to, const char *key, hf_json *value, size_t depth) {
    if (key) {
        hf_json *name = hf_json_own(to->arena, json_object_new_string(key));
        hf_buf_printf(&to->out, "%s: ", hf_json_dump(to->arena, name));
    }
    if (hf_json_is_object(value) || is_array(value))
        write_changed(to,
                      is_array(value) ? (piece){hf_json_array(to->arena), hf_str_of("[]")}
                                      : (piece){hf_json_object(to->arena), hf_str_of("{}")},
                      value, depth);
    else
        hf_buf_puts(&to->out, hf_json_dump(to->arena, value));
}

/* One container while it is being written. */
typedef struct {
    members old;
    size_t written;
    size_t depth;
} level;

static void keep_member(writer *to, level *at, const member *kept, hf_json *wanted) {
    if (at->written > 0)
        hf_buf_putc(&to->out, ',');
    hf_buf_add(&to->out, at->written++ > 0 ? kept->lead : at->old.items[0].lead);
    hf_buf_add(&to->out, kept->label);
    write_changed(to, kept->old, wanted, at->depth + 1);
}

static void add_member(writer *to, level *at, const char *key, hf_json *value) {
    if (at->written++ > 0)
        hf_buf_putc(&to->out, ',');
    if (at->old.count > 0)
        hf_buf_add(&to->out, at->old.items[at->old.count - 1].lead);
    else
        write_line_start(to, at->depth + 1);
    write_new(to, key, value, at->depth + 1);
}

static void write_object_members(writer *to, level *at, const hf_json *old, hf_json *wanted) {
    for (size_t i = 0; i < at->old.count; i++) {
        const member *kept = &at->old.items[i];
        hf_json *value = NULL;
        if (!json_object_object_get_ex(wanted, kept->key, &value))
            continue;
        /* Of a repeated key only the last one counts, so the others need not change. */
        bool counts = json_object_equal(kept->old.value, hf_json_get(old, kept->key));
        keep_member(to, at, kept, counts ? value : kept->old.value);
    }
    json_object_object_foreach(wanted, key, value) {
        if (!json_object_object_get_ex(old, key, NULL))
            add_member(to, at, key, value);
    }
}

static void write_array_members(writer *to, level *at, const hf_json *wanted) {
    size_t unused = 0;
    for (size_t i = 0; i < hf_json_count(wanted); i++) {
        hf_json *value = hf_json_at(wanted, i);
        size_t same = unused;
        while (same < at->old.count && !json_object_equal(at->old.items[same].old.value, value))
            same++;
        if (same < at->old.count) {
            keep_member(to, at, &at->old.items[same], value);
            unused = same + 1;
        } else {
            add_member(to, at, NULL, value);
        }
    }
}

static void write_changed(writer *to, piece old, hf_json *wanted, size_t depth) {
    if (json_object_equal(old.value, wanted)) {
        hf_buf_add(&to->out, old.text);
        return;
    }
    bool are_arrays = is_array(old.value) && is_array(wanted);
    if (!are_arrays && !(hf_json_is_object(old.value) && hf_json_is_object(wanted))) {
        write_new(to, NULL, wanted, depth);
        return;
    }
    hf_str tail;
    level at = {.old = members_of(to->arena, old, &tail), .depth = depth};
    hf_buf_putc(&to->out, are_arrays ? '[' : '{');
    if (are_arrays)
        write_array_members(to, &at, wanted);
    else
        write_object_members(to, &at, old.value, wanted);
    if (at.old.count == 0)
        write_line_start(to, depth);
    else if (at.written > 0)
        hf_buf_add(&to->out, tail);
    hf_buf_putc(&to->out, are_arrays ? ']' : '}');
}

static void learn_layout(writer *to, hf_str text, piece root) {
    to->line_end = hf_str_find(text, "\r\n") == HF_NOT_FOUND ? "\n" : "\r\n";
    to->indent = hf_str_of("  ");
    if (!hf_json_is_object(root.value) || json_object_object_length(root.value) == 0)
        return;
    hf_str inside = hf_str_from(root.text, 1);
    to->indent = take_space(&inside);
    if (hf_str_find(to->indent, "\n") == HF_NOT_FOUND) {
        to->line_end = "";
        to->indent.len = 0;
    }
    for (size_t at; (at = hf_str_find(to->indent, "\n")) != HF_NOT_FOUND;)
        to->indent = hf_str_from(to->indent, at + 1);
}

const char *hf_json_splice(hf_arena *arena, hf_str text, hf_json *wanted) {
    writer to = {.arena = arena, .out = {.arena = arena}};
    hf_str rest = hf_str_skip_bom(text);
    take_space(&rest);
    hf_buf_add(&to.out, hf_str_slice(text, 0, text.len - rest.len));
    piece root = take_value(arena, &rest);
    learn_layout(&to, text, root);
    write_changed(&to, root, wanted, 0);
    hf_buf_add(&to.out, rest);
    return hf_buf_text(&to.out);
}
