#include "ops/code_answers.h"

#include "base/id.h"
#include "base/map.h"
#include "base/text.h"
#include "code/fingerprint.h"
#include "scan/redact.h"

#include <string.h>

enum {
    USUAL_ROWS = 50,
    USUAL_OUTLINE_ROWS = 200,
    USUAL_SHOWN = 3,
    SHOWN_LINES = 200,
    MAX_LINE_BYTES = 400,
    SIGNATURE_BYTES = 160
};

/* Programs get everything unless they set a limit; people and agents get a screenful. */
static size_t row_limit(const hf_call *call, int64_t usual) {
    return (size_t)hf_arg_int(call, "limit", call->wants_json ? INT64_MAX : usual);
}

static void note_rest(hf_call *call, size_t total, size_t limit) {
    hf_json_set_int(call->result, "total", (int64_t)total);
    if (total > limit)
        hf_buf_printf(&call->text, "… and %zu more; raise the limit or narrow the name\n",
                      total - limit);
}

static hf_json *add_row(hf_json *rows, hf_definition at) {
    hf_json *row = hf_json_push_object(rows);
    if (at.symbol) {
        hf_json_set_text(row, "name", at.symbol->name);
        hf_json_set_text(row, "qualified", at.symbol->qualified);
    }
    hf_json_set_text(row, "kind", at.symbol ? hf_symbol_kind_name(at.symbol->kind) : "file");
    hf_json_set_text(row, "path", at.source->path);
    hf_json_set_int(row, "line", at.symbol ? at.symbol->line : 1);
    return row;
}

static void print_place(hf_buf *out, hf_definition at) {
    if (at.symbol)
        hf_buf_printf(out, "%s:%d %s %s", at.source->path, at.symbol->line,
                      hf_symbol_kind_name(at.symbol->kind), at.symbol->qualified);
    else
        hf_buf_printf(out, "%s (top level)", at.source->path);
}

/* The index keeps no text. */
static hf_str lines_of(hf_call *call, const hf_source *source, int first, int last) {
    static const char owner;
    hf_resolver **reader = hf_req_cache(call->req, &owner, sizeof *reader);
    if (!*reader)
        *reader = hf_resolver_new(call->req, NULL);
    hf_str rest = hf_resolver_text(*reader, source->path);
    hf_str line;
    for (int number = 1; number < first; number++)
        hf_str_next_line(&rest, &line);
    hf_str wanted = rest;
    for (int number = first; number <= last; number++)
        hf_str_next_line(&rest, &line);
    wanted.len -= rest.len;
    return hf_str_of(hf_redact(&call->req->arena, hf_str_copy(&call->req->arena, wanted)));
}

static const char *line_of(hf_call *call, const hf_source *source, int line) {
    return hf_text_one_line(&call->req->arena, hf_str_trim(lines_of(call, source, line, line)),
                            SIGNATURE_BYTES);
}

void hf_answer_definitions(hf_call *call, hf_definitions found) {
    hf_json *rows = hf_json_set_array(call->result, "symbols");
    size_t limit = row_limit(call, USUAL_ROWS);
    for (size_t i = 0; i < HF_MIN(found.count, limit); i++) {
        hf_json *row = add_row(rows, found.items[i]);
        print_place(&call->text, found.items[i]);
        if (hf_arg_flag(call, "explain")) {
            const char *code = line_of(call, found.items[i].source, found.items[i].symbol->line);
            hf_json_set_text(row, "code", code);
            hf_buf_printf(&call->text, "\n    %s", code);
        }
        hf_buf_putc(&call->text, '\n');
    }
    note_rest(call, found.count, limit);
}

void hf_answer_code(hf_call *call, hf_definitions found) {
    hf_arena *arena = &call->req->arena;
    hf_json *rows = hf_json_set_array(call->result, "symbols");
    size_t limit = row_limit(call, USUAL_SHOWN);
    for (size_t i = 0; i < HF_MIN(found.count, limit); i++) {
        const hf_symbol *symbol = found.items[i].symbol;
        hf_str rest = lines_of(call, found.items[i].source, symbol->first_line, symbol->last_line);
        hf_json *row = add_row(rows, found.items[i]);
        hf_json_set_int(row, "first_line", symbol->first_line);
        hf_json_set_int(row, "last_line", symbol->last_line);
        hf_json_set_text(row, "code", hf_str_copy(arena, rest));
        print_place(&call->text, found.items[i]);
        hf_buf_putc(&call->text, '\n');
        hf_str line;
        int number = symbol->first_line;
        for (; number < symbol->first_line + SHOWN_LINES && hf_str_next_line(&rest, &line);
             number++)
            hf_buf_printf(&call->text, "%d\t%s\n", number,
                          hf_text_clip(arena, line, MAX_LINE_BYTES));
        if (rest.len > 0)
            hf_buf_printf(&call->text, "… read lines %d-%d for the rest\n", number,
                          symbol->last_line);
    }
    note_rest(call, found.count, limit);
}

static const char *certainty_name(hf_certainty certainty) {
    static const char *const NAMES[] = {"unresolved", "missing", "guess", "exact"};
    return NAMES[certainty];
}

static void explain_use(hf_call *call, hf_json *use, const hf_edge *edge) {
    if (!hf_arg_flag(call, "explain"))
        return;
    const char *code = line_of(call, edge->from.source, edge->ref->line);
    hf_json_set_text(use, "evidence", edge->evidence);
    hf_json_set_text(use, "code", code);
    hf_buf_printf(&call->text, "    %s:%d: %s\n      %s %s of %s:%s (%s)\n",
                  edge->from.source->path, edge->ref->line, code, certainty_name(edge->certainty),
                  hf_ref_kind_name(edge->ref->kind), edge->to.source->path,
                  edge->to.symbol->qualified, hf_or(edge->evidence, "in scope"));
}

typedef struct {
    hf_definition at;
    hf_edges edges;
} neighbour;

static void answer_neighbour(hf_call *call, hf_json *rows, const neighbour *next,
                             bool lists_users) {
    hf_json *row = add_row(rows, next->at);
    print_place(&call->text, next->at);
    hf_certainty best = HF_GUESS;
    hf_ref_kind said = HF_REF_CALL;
    for (size_t i = 0; i < next->edges.count; i++) {
        const hf_edge *edge = &next->edges.items[i];
        best = HF_MAX(best, edge->certainty);
        if (edge->ref->kind != said)
            hf_buf_printf(&call->text, " [%s]", hf_ref_kind_name(said = edge->ref->kind));
        if (lists_users && i < USUAL_SHOWN)
            hf_buf_printf(&call->text, "%s%d", i == 0 ? ", at " : " ", edge->ref->line);
    }
    hf_buf_puts(&call->text, best == HF_GUESS ? " (guess)\n" : "\n");
    hf_json_set_text(row, "certainty", certainty_name(best));
    hf_json *uses = hf_json_set_array(row, "uses");
    for (size_t i = 0; i < next->edges.count; i++) {
        const hf_edge *edge = &next->edges.items[i];
        hf_json *use = hf_json_push_object(uses);
        hf_json_set_text(use, "kind", hf_ref_kind_name(edge->ref->kind));
        hf_json_set_int(use, "line", edge->ref->line);
        explain_use(call, use, edge);
    }
}

static bool is_new(hf_arena *arena, hf_map *seen, const hf_edge *edge, hf_definition at) {
    return hf_map_mark(
        arena, seen,
        hf_str_of(hf_format(arena, "%p %p", (const void *)edge->ref, (const void *)at.symbol)));
}

void hf_answer_edges(hf_call *call, hf_edges edges, bool lists_users) {
    hf_arena *arena = &call->req->arena;
    HF_LIST(neighbour *) neighbours = {0};
    hf_map known = {0};
    hf_map seen = {0};
    for (size_t i = 0; i < edges.count; i++) {
        hf_definition at = lists_users ? edges.items[i].from : edges.items[i].to;
        if (!is_new(arena, &seen, &edges.items[i], at))
            continue;
        const char *key = hf_format(arena, "%p %s", (const void *)at.symbol, at.source->path);
        void **entry = hf_map_entry(arena, &known, hf_str_of(key));
        if (!*entry)
            *entry = *HF_PUSH(arena, &neighbours) = HF_NEW(arena, neighbour, 1);
        neighbour *next = *entry;
        next->at = at;
        *HF_PUSH(arena, &next->edges) = edges.items[i];
    }
    hf_json *rows = hf_json_set_array(call->result, "symbols");
    hf_json *files = hf_json_set_array(call->result, "top_level");
    size_t limit = row_limit(call, USUAL_ROWS);
    for (size_t i = 0; i < HF_MIN(neighbours.count, limit); i++)
        answer_neighbour(call, neighbours.items[i]->at.symbol ? rows : files, neighbours.items[i],
                         lists_users);
    note_rest(call, neighbours.count, limit);
}

void hf_answer_fragment(hf_call *call, const hf_fragment *fragment) {
    hf_json *nodes = hf_json_set_array(call->result, "nodes");
    hf_json *links = hf_json_set_array(call->result, "edges");
    for (size_t i = 0; i < fragment->nodes.count; i++) {
        const hf_fragment_node *node = &fragment->nodes.items[i];
        hf_json *row = add_row(nodes, node->at);
        hf_json_set_int(row, "id", (int64_t)i);
        hf_json_set_int(row, "hops", node->hops);
        hf_json_set_text(row, "stop", node->stop);
        hf_json_set_text(row, "why", node->why);
        hf_buf_printf(&call->text, "#%zu ", i);
        print_place(&call->text, node->at);
        const char *said = NULL;
        for (size_t l = 0; l < fragment->links.count; l++) {
            const hf_fragment_link *link = &fragment->links.items[l];
            const char *kind = hf_ref_kind_name(link->edge.ref->kind);
            if (link->from != i)
                continue;
            if (kind != said)
                hf_buf_printf(&call->text, "; %s", said = kind);
            hf_buf_printf(&call->text, " #%zu%s", link->to,
                          link->edge.certainty == HF_GUESS ? "?" : "");
        }
        if (node->stop)
            hf_buf_printf(&call->text, " [%s: %s]", node->stop, node->why);
        hf_buf_putc(&call->text, '\n');
    }
    for (size_t i = 0; i < fragment->links.count; i++) {
        const hf_fragment_link *link = &fragment->links.items[i];
        hf_json *row = hf_json_push_object(links);
        hf_json_set_int(row, "from", (int64_t)link->from);
        hf_json_set_int(row, "to", (int64_t)link->to);
        hf_json_set_text(row, "kind", hf_ref_kind_name(link->edge.ref->kind));
        hf_json_set_text(row, "certainty", certainty_name(link->edge.certainty));
        hf_json_set_int(row, "line", link->edge.ref->line);
        explain_use(call, row, &link->edge);
    }
}

static hf_json *list_named(hf_call *call, const char *key) {
    hf_json *list = hf_json_get(call->result, key);
    return list ? list : hf_json_set_array(call->result, key);
}

static void answer_uses(hf_call *call, const hf_source *source, hf_resolver *resolver) {
    source = hf_resolver_source(resolver, source->path);
    hf_json *rows = list_named(call, "uses");
    for (size_t i = 0; source && i < source->refs.count; i++) {
        const hf_ref *ref = &source->refs.items[i];
        hf_resolution found = hf_resolve(resolver, source, ref);
        if (found.certainty == HF_UNRESOLVED && ref->kind != HF_REF_CALL)
            continue;
        hf_json *row = hf_json_push_object(rows);
        hf_json_set_text(row, "name", ref->name);
        hf_json_set_text(row, "kind", hf_ref_kind_name(ref->kind));
        hf_json_set_text(row, "path", source->path);
        hf_json_set_int(row, "line", ref->line);
        hf_json_set_int(row, "byte", ref->byte);
        hf_json_set_text(row, "certainty", certainty_name(found.certainty));
        hf_buf_printf(&call->text, "  %d %s %s: %s", ref->line, hf_ref_kind_name(ref->kind),
                      ref->name, certainty_name(found.certainty));
        if (found.target.symbol) {
            hf_json_set_text(row, "target_path", found.target.source->path);
            hf_json_set_int(row, "target_line", found.target.symbol->line);
            hf_buf_putc(&call->text, ' ');
            print_place(&call->text, found.target);
        }
        hf_buf_putc(&call->text, '\n');
    }
}

static void answer_file(hf_call *call, const hf_source *source) {
    hf_json *row = hf_json_push_object(list_named(call, "files"));
    uint64_t fingerprint = source->tree
                               ? hf_fingerprint_tree(source->language, source->tree, source->text)
                               : hf_fingerprint_text(source->text);
    hf_json_set_text(row, "path", source->path);
    hf_json_set_text(row, "language", source->language ? source->language->name : NULL);
    hf_json_set_int(row, "lines", source->line_count);
    hf_json_set_bool(row, "has_errors", source->has_errors);
    hf_json_set_text(row, "fingerprint", hf_hash_hex(&call->req->arena, fingerprint));
    hf_buf_printf(&call->text, "%s, %d line%s%s\n", source->path, source->line_count,
                  hf_plural((size_t)source->line_count),
                  source->has_errors ? ", some not understood" : "");
    hf_json *imports = hf_json_set_array(row, "imports");
    for (size_t i = 0; i < source->imports.count; i++) {
        const hf_import *import = &source->imports.items[i];
        if (!import->module && (import->flags & HF_IMPORT_EXPORT_ONLY))
            continue;
        hf_json *item = hf_json_push_object(imports);
        hf_json_set_text(item, "module", import->module);
        hf_json_set_text(item, "name", import->name);
        hf_json_set_int(item, "line", import->line);
        if (hf_arg_flag(call, "explain"))
            hf_buf_printf(&call->text, "  %d import %s%s%s\n", import->line,
                          hf_or(import->module, ""), import->module && import->name ? " " : "",
                          hf_or(import->name, ""));
    }
}

void hf_answer_outline(hf_call *call, const hf_source *source, hf_resolver *resolver) {
    answer_file(call, source);
    hf_json *rows = list_named(call, "symbols");
    for (size_t i = 0; i < source->symbols.count; i++) {
        const hf_symbol *symbol = &source->symbols.items[i];
        hf_json *row = add_row(rows, (hf_definition){source, symbol});
        hf_json_set_int(row, "first_line", symbol->first_line);
        hf_json_set_int(row, "last_line", symbol->last_line);
        if (hf_json_count(rows) > row_limit(call, USUAL_OUTLINE_ROWS))
            continue;
        int depth = 1;
        for (int up = symbol->parent; up != HF_NO_SYMBOL; up = source->symbols.items[up].parent)
            depth++;
        hf_buf_printf(&call->text, "%*s%d", 2 * depth, "", symbol->first_line);
        if (symbol->last_line > symbol->first_line)
            hf_buf_printf(&call->text, "-%d", symbol->last_line);
        const char *label =
            symbol->owner || symbol->parent == HF_NO_SYMBOL ? symbol->qualified : symbol->name;
        if (hf_arg_flag(call, "explain") && symbol->kind < HF_SYMBOL_KEY) {
            label = hf_text_one_line(&call->req->arena, symbol->signature, SIGNATURE_BYTES);
            hf_json_set_text(row, "signature", label);
        }
        hf_buf_printf(&call->text, " %s %s\n", hf_symbol_kind_name(symbol->kind), label);
    }
    if (resolver)
        answer_uses(call, source, resolver);
}

void hf_answer_outline_end(hf_call *call) {
    hf_json *rows = list_named(call, "symbols");
    size_t total = hf_json_count(rows);
    size_t limit = row_limit(call, USUAL_OUTLINE_ROWS);
    if (total > limit)
        json_object_array_del_idx(rows, limit, total - limit);
    note_rest(call, total, limit);
}
