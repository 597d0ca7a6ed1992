#include "code/languages/syntax.h"

#include <string.h>

enum {
    MAX_DEPTH = 600
};

typedef struct {
    hf_arena *arena;
    TSTreeCursor cursor;
    const TSLanguage *grammar;
    hf_str text;
    bool is_cut;
} copier;

static hf_syntax *copy_node(copier *from, TSNode node, const hf_syntax *parent, int depth) {
    hf_syntax *copy = HF_NEW(from->arena, hf_syntax, 1);
    copy->node = node;
    copy->symbol = ts_node_symbol(node);
    copy->type = ts_language_symbol_name(from->grammar, copy->symbol);
    copy->field = ts_tree_cursor_current_field_name(&from->cursor);
    copy->parent = parent;
    copy->text = hf_node_text(node, from->text);
    from->is_cut |= depth == MAX_DEPTH;
    if (depth == MAX_DEPTH || ts_node_named_child_count(node) == 0 ||
        !ts_tree_cursor_goto_first_child(&from->cursor))
        return copy;
    const hf_syntax **link = &copy->first;
    do {
        TSNode child = ts_tree_cursor_current_node(&from->cursor);
        if (!ts_node_is_named(child) || (ts_node_is_extra(child) && !ts_node_is_error(child)))
            continue;
        hf_syntax *added = copy_node(from, child, copy, depth + 1);
        *link = added;
        link = &added->next;
    } while (ts_tree_cursor_goto_next_sibling(&from->cursor));
    ts_tree_cursor_goto_parent(&from->cursor);
    return copy;
}

const hf_syntax *hf_syntax_copy(hf_arena *arena, const TSTree *tree, hf_str text, bool *is_cut) {
    TSNode root = ts_tree_root_node(tree);
    copier from = {arena, ts_tree_cursor_new(root), ts_tree_language(tree), text};
    const hf_syntax *copy = copy_node(&from, root, NULL, 0);
    ts_tree_cursor_delete(&from.cursor);
    *is_cut = from.is_cut;
    return copy;
}

bool hf_syntax_is(const hf_syntax *node, const char *types) {
    if (!node)
        return false;
    for (const char *at = strstr(types, node->type); at; at = strstr(at + 1, node->type)) {
        char after = at[strlen(node->type)];
        if ((at == types || at[-1] == ' ') && (after == ' ' || after == '\0'))
            return true;
    }
    return false;
}

bool hf_syntax_plays(const hf_syntax *node, const char *field) {
    return node && node->field && node->field[0] == field[0] && strcmp(node->field, field) == 0;
}

const hf_syntax *hf_syntax_field(const hf_syntax *node, const char *field) {
    HF_EACH_CHILD (child, node)
        if (hf_syntax_plays(child, field))
            return child;
    return NULL;
}

const hf_syntax *hf_syntax_child(const hf_syntax *node, const char *types) {
    HF_EACH_CHILD (child, node)
        if (hf_syntax_is(child, types))
            return child;
    return NULL;
}

const hf_syntax *hf_syntax_last(const hf_syntax *node) {
    HF_EACH_CHILD (child, node)
        if (!child->next)
            return child;
    return NULL;
}

hf_str hf_syntax_text(const hf_syntax *node) {
    return node ? node->text : hf_str_of(NULL);
}

bool hf_syntax_has_word(const hf_syntax *node, const char *word) {
    if (!node)
        return false;
    uint32_t start = ts_node_start_byte(node->node);
    uint32_t count = ts_node_child_count(node->node);
    /* Keywords come early, and each step of this loop starts from the first child again. */
    for (uint32_t i = 0; i < HF_MIN(count, 16U); i++) {
        TSNode child = ts_node_child(node->node, i);
        hf_str text = hf_str_slice(node->text, ts_node_start_byte(child) - start,
                                   ts_node_end_byte(child) - start);
        if (hf_str_is(text, word))
            return true;
    }
    return false;
}

static bool is_quote(char c) {
    return c == '"' || c == '\'' || c == '`';
}

hf_str hf_syntax_unquoted(const hf_syntax *node) {
    hf_str text = hf_syntax_text(node);
    if (text.len < 2 || !is_quote(text.ptr[text.len - 1]))
        return text;
    size_t open = 0;
    while (!is_quote(text.ptr[open]))
        open++;
    return hf_str_slice(text, open + 1, text.len - 1);
}
