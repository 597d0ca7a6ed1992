/* The keys of JSON, YAML, TOML and .properties files. Values are never kept. */
#include "code/languages/walker.h"

enum {
    MAX_KEYS = 5000, /* A file with more is data, not settings. */
    MAX_KEY_BYTES = 200
};

static const char *visit_pair(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *key = node->first;
    if (!key || key->text.len > MAX_KEY_BYTES || walker->source->symbols.count >= MAX_KEYS)
        return HF_UNKNOWN;
    bool is_dotted = hf_syntax_is(key, "dotted_key");
    const hf_syntax *name = is_dotted ? hf_syntax_last(key) : key;
    int symbol = hf_define_named(walker, HF_SYMBOL_KEY, hf_syntax_unquoted(name), key, node);
    hf_symbol *defined = hf_defined(walker, symbol);
    defined->signature = key->text;
    if (is_dotted) {
        const hf_symbol *table = hf_source_symbol(walker->source, defined->parent);
        defined->qualified = hf_format(walker->arena, "%s%s%.*s", table ? table->qualified : "",
                                       table ? "." : "", HF_STR_ARG(key->text));
    }
    hf_frame outer = hf_open_symbol(walker, symbol);
    hf_walk_except(walker, node, key);
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static const hf_node_rule RULES[] = {
    {"pair block_mapping_pair flow_pair table table_array_element", visit_pair},
    {0},
};

const hf_reader hf_settings_reader = {.rules = RULES};

void hf_read_properties(hf_arena *arena, hf_source *source) {
    hf_str rest = hf_str_skip_bom(source->text);
    hf_str line;
    bool continues = false;
    for (int number = 1; source->symbols.count < MAX_KEYS && hf_str_next_line(&rest, &line);
         number++) {
        line = hf_str_trim(line);
        if (!continues && (line.len == 0 || line.ptr[0] == '#' || line.ptr[0] == '!'))
            continue;
        uint32_t start = (uint32_t)(line.ptr - source->text.ptr);
        if (!continues) {
            size_t end = 0;
            while (end < line.len && line.ptr[end] != '=' && line.ptr[end] != ':' &&
                   !hf_is_space(line.ptr[end]))
                end += line.ptr[end] == '\\' ? 2 : 1;
            hf_str key = hf_str_slice(line, 0, HF_MIN(end, (size_t)MAX_KEY_BYTES));
            const char *name = hf_str_copy(arena, key);
            *HF_PUSH(arena, &source->symbols) = (hf_symbol){.kind = HF_SYMBOL_KEY,
                                                            .name = name,
                                                            .qualified = name,
                                                            .parent = HF_NO_SYMBOL,
                                                            .line = number,
                                                            .first_line = number,
                                                            .start_byte = start,
                                                            .signature = key};
        }
        hf_symbol *key = &source->symbols.items[source->symbols.count - 1];
        key->last_line = number;
        key->end_byte = start + (uint32_t)line.len;
        continues = hf_str_ends(line, "\\") && !hf_str_ends(line, "\\\\");
    }
}
