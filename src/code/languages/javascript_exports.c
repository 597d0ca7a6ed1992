/* The syntax of ES and CommonJS modules. */
#include "code/languages/javascript.h"

static const char *unquoted(hf_walker *walker, const hf_syntax *node) {
    return node ? hf_str_copy(walker->arena, hf_syntax_unquoted(node)) : NULL;
}

static void add_specifiers(hf_walker *walker, const hf_syntax *list, const char *module,
                           unsigned flags) {
    HF_EACH_CHILD (item, list) {
        const char *name = hf_or(unquoted(walker, hf_syntax_field(item, "name")), HF_JS_DEFAULT);
        const char *alias = unquoted(walker, hf_syntax_field(item, "alias"));
        if (!alias && hf_str_ends(item->text, " " HF_JS_DEFAULT))
            alias = HF_JS_DEFAULT;
        hf_add_import(walker, item, (hf_import){hf_or(alias, name), module, name, flags});
    }
}

const char *hf_js_visit_import(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *required = hf_syntax_child(node, "import_require_clause");
    const char *module = unquoted(walker, hf_syntax_field(required ? required : node, "source"));
    const hf_syntax *clause = hf_syntax_child(node, "import_clause");
    if (!module)
        return HF_UNKNOWN;
    if (!clause)
        hf_add_import(walker, node,
                      (hf_import){hf_walker_text(walker, hf_syntax_first(required)), module});
    HF_EACH_CHILD (part, clause) {
        if (hf_syntax_is(part, "identifier"))
            hf_add_import(walker, part,
                          (hf_import){hf_walker_text(walker, part), module, HF_JS_DEFAULT});
        else if (hf_syntax_is(part, "namespace_import"))
            hf_add_import(walker, part, (hf_import){hf_walker_text(walker, part->first), module});
        else
            add_specifiers(walker, part, module, 0);
    }
    return HF_UNKNOWN;
}

void hf_js_export(hf_walker *walker, const hf_syntax *at, const char *name, const char *chain) {
    hf_add_import(walker, at,
                  (hf_import){name, NULL, hf_or(chain, HF_UNKNOWN), HF_IMPORT_EXPORT_ONLY});
}

static void export_members(hf_walker *walker, const hf_syntax *object) {
    HF_EACH_CHILD (member, object) {
        const hf_syntax *key = hf_syntax_is(member, "pair") ? member->first : member;
        const hf_syntax *value = hf_syntax_is(member, "pair") ? hf_syntax_last(member) : member;
        if (hf_syntax_is(member, "method_definition"))
            key = hf_syntax_field(member, "name");
        const char *spread = hf_js_required_module(walker, member->first);
        if (hf_syntax_is(member, "spread_element") && spread) {
            hf_add_import(walker, member,
                          (hf_import){NULL, spread, NULL, HF_IMPORT_ALL | HF_IMPORT_EXPORT_ONLY});
        } else if (!key || hf_syntax_is(key, "spread_element computed_property_name")) {
            walker->source->is_open = true;
            hf_walk(walker, member);
        } else if (hf_syntax_is(value,
                                "identifier shorthand_property_identifier member_expression") ||
                   hf_js_required_module(walker, value)) {
            hf_js_export(walker, member, unquoted(walker, key), hf_walk(walker, value));
        } else {
            hf_js_define_value(walker, hf_syntax_unquoted(key), key, member, value, HF_JS_EXPORTS);
        }
    }
}

void hf_js_export_value(hf_walker *walker, const char *name, const hf_syntax *whole,
                        const hf_syntax *value) {
    bool is_whole = hf_equal(name, HF_JS_WHOLE_MODULE);
    if (is_whole && hf_syntax_is(value, "object")) {
        export_members(walker, value);
        return;
    }
    walker->source->is_open |= is_whole;
    if (!value || hf_syntax_is(value, "identifier member_expression assignment_expression") ||
        hf_js_required_module(walker, value)) {
        hf_js_export(walker, whole, name, hf_walk(walker, value));
        return;
    }
    const hf_syntax *own_name = hf_syntax_field(value, "name");
    int symbol = hf_js_define_value(walker, own_name ? own_name->text : hf_str_of(HF_JS_DEFAULT),
                                    own_name ? own_name : whole, whole, value, NULL);
    hf_defined(walker, symbol)->flags |= HF_SYMBOL_PRIVATE;
    hf_js_export(walker, whole, name, hf_chain_of(walker, symbol));
}

static void export_declaration(hf_walker *walker, const hf_syntax *node,
                               const hf_syntax *declaration) {
    int first = (int)walker->source->symbols.count;
    hf_walk(walker, declaration);
    int end = (int)walker->source->symbols.count;
    if (hf_syntax_has_word(node, "default")) {
        if (first < end)
            hf_js_export(walker, node, HF_JS_DEFAULT, hf_chain_of(walker, first));
        return;
    }
    for (int i = first; i < end; i++) {
        hf_symbol *symbol = hf_defined(walker, i);
        if (symbol->parent == walker->frame.symbol && !(symbol->flags & HF_SYMBOL_LOCAL))
            symbol->flags &= ~(unsigned)HF_SYMBOL_PRIVATE;
    }
}

const char *hf_js_visit_export(hf_walker *walker, const hf_syntax *node) {
    const char *module = unquoted(walker, hf_syntax_field(node, "source"));
    const hf_syntax *declaration = hf_syntax_field(node, "declaration");
    const hf_syntax *list = hf_syntax_child(node, "export_clause");
    const hf_syntax *namespace = hf_syntax_child(node, "namespace_export");
    if (declaration)
        export_declaration(walker, node, declaration);
    else if (list)
        add_specifiers(walker, list, module, HF_IMPORT_EXPORT_ONLY);
    else if (module)
        hf_add_import(walker, node,
                      (hf_import){unquoted(walker, hf_syntax_first(namespace)), module, NULL,
                                  HF_IMPORT_EXPORT_ONLY | (namespace ? 0 : HF_IMPORT_ALL)});
    else
        hf_js_export_value(walker,
                           hf_syntax_has_word(node, "default") ? HF_JS_DEFAULT : HF_JS_WHOLE_MODULE,
                           node, hf_syntax_last(node));
    return HF_UNKNOWN;
}

const char *hf_js_required_module(hf_walker *walker, const hf_syntax *node) {
    if (hf_syntax_is(node, "await_expression"))
        node = node->first;
    if (!hf_syntax_is(node, "call_expression"))
        return NULL;
    hf_str callee = hf_syntax_text(node->first);
    if (!hf_str_is(callee, "require") && !hf_str_is(callee, "import"))
        return NULL;
    const hf_syntax *argument = hf_syntax_first(hf_syntax_field(node, "arguments"));
    return hf_syntax_is(argument, "string") ? unquoted(walker, argument) : NULL;
}

bool hf_js_bind_required(hf_walker *walker, const hf_syntax *pattern, const hf_syntax *value) {
    const hf_syntax *member = hf_syntax_field(value, "property");
    const char *module = hf_js_required_module(walker, member ? value->first : value);
    if (!module)
        return false;
    if (hf_syntax_is(pattern, "identifier")) {
        hf_add_import(
            walker, pattern,
            (hf_import){hf_walker_text(walker, pattern), module, hf_walker_text(walker, member)});
        return true;
    }
    if (member || !hf_syntax_is(pattern, "object_pattern"))
        return false;
    HF_EACH_CHILD (part, pattern) {
        const hf_syntax *name = part->first ? part->first : part;
        const hf_syntax *local = hf_syntax_is(part, "pair_pattern") ? hf_syntax_last(part) : name;
        if (local->first || hf_syntax_is(part, "rest_pattern"))
            hf_bind_all(walker, local, "identifier shorthand_property_identifier_pattern");
        else
            hf_add_import(
                walker, part,
                (hf_import){hf_walker_text(walker, local), module, unquoted(walker, name)});
    }
    return true;
}
