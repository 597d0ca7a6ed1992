/* Go's syntax. */
#include "code/languages/walker.h"

#include <string.h>

static void walk_parameters(hf_walker *walker, const hf_syntax *parameters) {
    HF_EACH_CHILD (parameter, parameters) {
        const char *type = hf_walk_instance(walker, hf_syntax_field(parameter, "type"));
        bool is_variadic = hf_syntax_is(parameter, "variadic_parameter_declaration");
        hf_arity arity = is_variadic ? HF_VARIADIC : HF_REQUIRED;
        if (!hf_syntax_field(parameter, "name"))
            hf_add_parameter(walker, NULL, type, arity);
        HF_EACH_CHILD (name, parameter)
            if (hf_syntax_plays(name, "name"))
                hf_add_parameter(walker, name, type, arity);
    }
}

/* Binds the names of a receiver, of results or of type parameters; returns the first's type. */
static const char *bind_list(hf_walker *walker, const hf_syntax *list) {
    const char *first = NULL;
    HF_EACH_CHILD (item, list) {
        const char *type = hf_walk_field(walker, item, "type");
        bool is_type = hf_syntax_is(item, "type_parameter_declaration");
        first = first ? first : type;
        HF_EACH_CHILD (name, item)
            if (hf_syntax_plays(name, "name"))
                hf_bind(walker, name->text, is_type ? HF_UNKNOWN : hf_chain(walker, type, "!"));
    }
    return first;
}

static const char *visit_function(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *name = hf_syntax_field(node, "name");
    const hf_syntax *parameters = hf_syntax_field(node, "parameters");
    const hf_syntax *result = hf_syntax_field(node, "result");
    const hf_syntax *body = hf_syntax_field(node, "body");
    int symbol = HF_NO_SYMBOL;
    if (name) {
        bool is_method = !hf_syntax_is(node, "function_declaration");
        symbol = hf_define(walker, is_method ? HF_SYMBOL_METHOD : HF_SYMBOL_FUNCTION, name, node);
        hf_set_header(walker, symbol, node, parameters, body);
    }
    hf_frame outer = hf_open_function(walker, symbol);
    bind_list(walker, hf_syntax_field(node, "type_parameters"));
    const char *owner = bind_list(walker, hf_syntax_field(node, "receiver"));
    if (owner && name)
        hf_set_owner(walker, symbol, owner);
    bool is_list = hf_syntax_is(result, "parameter_list");
    hf_set_result(
        walker,
        hf_chain(walker, is_list ? bind_list(walker, result) : hf_walk(walker, result), "!"));
    walk_parameters(walker, parameters);
    hf_visit_children(walker, body);
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static void define_field(hf_walker *walker, int type, const hf_syntax *name,
                         const hf_syntax *node) {
    int symbol = hf_define(walker, HF_SYMBOL_FIELD, name, node);
    hf_frame outer = hf_open_symbol(walker, symbol);
    const char *held = hf_walk_field(walker, node, "type");
    hf_defined(walker, symbol)->value = hf_chain(walker, held, "!");
    hf_close(walker, outer);
    if (type != HF_NO_SYMBOL) {
        hf_add_ref(walker, HF_REF_INHERIT, name, name->text, held);
        hf_add_base(walker, type, hf_or(held, HF_UNKNOWN));
    }
}

static const char *visit_field(hf_walker *walker, const hf_syntax *node) {
    if (!hf_in_type(walker))
        return hf_walk_field(walker, node, "type");
    HF_EACH_CHILD (name, node)
        if (hf_syntax_plays(name, "name"))
            define_field(walker, HF_NO_SYMBOL, name, node);
    if (!hf_syntax_field(node, "name")) {
        const hf_syntax *name = node->first;
        name = hf_syntax_is(name, "generic_type") ? name->first : name;
        name = hf_syntax_is(name, "qualified_type") ? hf_syntax_last(name) : name;
        if (name)
            define_field(walker, walker->frame.symbol, name, node);
    }
    return HF_UNKNOWN;
}

static const hf_syntax *whole_of(const hf_syntax *spec) {
    const hf_syntax *group = spec->parent;
    return group->first == spec && !spec->next && hf_ends(group->type, "_declaration") ? group
                                                                                       : spec;
}

static const char *visit_type(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *type = hf_syntax_field(node, "type");
    hf_symbol_kind kind = hf_syntax_is(type, "struct_type")      ? HF_SYMBOL_CLASS
                          : hf_syntax_is(type, "interface_type") ? HF_SYMBOL_INTERFACE
                                                                 : HF_SYMBOL_TYPE;
    int symbol = hf_define(walker, kind, hf_syntax_field(node, "name"), whole_of(node));
    hf_frame outer = hf_open_symbol(walker, symbol);
    bind_list(walker, hf_syntax_field(node, "type_parameters"));
    if (kind == HF_SYMBOL_INTERFACE) {
        HF_EACH_CHILD (element, type)
            if (hf_syntax_is(element, "type_elem"))
                hf_walk_base(walker, symbol, element->first);
            else
                hf_walk(walker, element);
    } else {
        const char *value = hf_walk(walker, type);
        if (kind == HF_SYMBOL_TYPE)
            hf_defined(walker, symbol)->value = value;
    }
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static const char *visit_variable(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *value = hf_syntax_first(hf_syntax_field(node, "value"));
    hf_symbol_kind kind =
        hf_syntax_is(node, "const_spec") ? HF_SYMBOL_CONSTANT : HF_SYMBOL_VARIABLE;
    bool is_local = walker->frame.in_function;
    HF_EACH_CHILD (name, node) {
        if (!hf_syntax_plays(name, "name"))
            break;
        int symbol =
            is_local ? walker->frame.symbol : hf_define(walker, kind, name, whole_of(node));
        hf_frame outer = hf_open_block(walker);
        walker->frame.symbol = symbol;
        const char *held = hf_walk_instance(walker, hf_syntax_field(node, "type"));
        const char *chain = hf_walk(walker, value);
        hf_close(walker, outer);
        if (is_local)
            hf_bind(walker, name->text, held ? held : chain);
        else
            hf_defined(walker, symbol)->value = held ? held : chain;
        value = value ? value->next : NULL;
    }
    return HF_UNKNOWN;
}

/* `a, b := x, y`. Of one call's several results, only the first is known. */
static const char *visit_short_declaration(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *right = hf_syntax_field(node, "right");
    const hf_syntax *value = hf_syntax_is(right, "expression_list") ? right->first : right;
    hf_strings chains = {0};
    if (hf_syntax_is(node, "range_clause"))
        hf_strings_add(walker->scratch, &chains, HF_UNKNOWN);
    for (; value; value = value->next) {
        const char *chain = hf_walk(walker, value);
        hf_strings_add(walker->scratch, &chains,
                       hf_syntax_is(node, "range_clause") ? hf_chain(walker, chain, "[") : chain);
    }
    size_t position = 0;
    HF_EACH_CHILD (name, hf_syntax_field(node, "left")) {
        const hf_local *known = hf_local_named(walker, name->text);
        if (!known || known->position < walker->frame.first_local)
            hf_bind(walker, name->text, position < chains.count ? chains.items[position] : NULL);
        position++;
    }
    return HF_UNKNOWN;
}

static const char *visit_assignment(hf_walker *walker, const hf_syntax *node) {
    hf_walk_field(walker, node, "right");
    HF_EACH_CHILD (target, hf_syntax_field(node, "left")) {
        const hf_syntax *written =
            hf_syntax_is(target, "index_expression") ? target->first : target;
        if (written != target)
            hf_walk_except(walker, target, written);
        hf_walk_as(walker, written,
                   hf_local_named(walker, hf_syntax_text(written)) ? HF_REF_READ : HF_REF_WRITE);
    }
    return HF_UNKNOWN;
}

static const char *visit_type_switch(hf_walker *walker, const hf_syntax *node) {
    hf_frame outer = hf_open_block(walker);
    const hf_syntax *alias = hf_syntax_field(node, "alias");
    HF_EACH_CHILD (part, node) {
        if (!hf_syntax_is(part, "type_case default_case")) {
            hf_walk(walker, part == alias ? NULL : part);
            continue;
        }
        hf_frame around = hf_open_block(walker);
        const char *type = NULL;
        const hf_syntax *child = part->first;
        for (; hf_syntax_plays(child, "type"); child = child->next)
            type = hf_chain_merge(type, hf_walk(walker, child));
        if (alias)
            hf_bind(walker, alias->text, hf_chain(walker, type, "!"));
        for (; child; child = child->next)
            hf_walk(walker, child);
        hf_close(walker, around);
    }
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static const char *visit_call(hf_walker *walker, const hf_syntax *node) {
    hf_str callee = hf_syntax_text(node->first);
    const hf_syntax *arguments = hf_syntax_field(node, "arguments");
    if (!hf_str_is(callee, "new") && !hf_str_is(callee, "make"))
        return hf_visit_call(walker, node);
    hf_walk_except(walker, arguments, hf_syntax_first(arguments));
    return hf_walk_instance(walker, hf_syntax_first(arguments));
}

static const char *visit_composite(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *type = hf_syntax_field(node, "type");
    const char *instance = hf_walk_instance(walker, type);
    bool is_struct = hf_syntax_is(type, "type_identifier qualified_type generic_type");
    HF_EACH_CHILD (element, hf_syntax_field(node, "body")) {
        const hf_syntax *key = hf_syntax_first(hf_syntax_field(element, "key"));
        if (is_struct && hf_syntax_is(key, "identifier"))
            hf_use_as(walker, hf_use_member(walker, instance, key), HF_REF_WRITE);
        else if (hf_syntax_is(type, "map_type"))
            hf_walk(walker, key);
        hf_walk(walker, element);
    }
    return instance;
}

static const char *visit_import(hf_walker *walker, const hf_syntax *node) {
    hf_str path = hf_syntax_unquoted(hf_syntax_field(node, "path"));
    hf_import import = {hf_walker_text(walker, hf_syntax_field(node, "name")),
                        hf_str_copy(walker->arena, path)};
    hf_str piece;
    hf_str name = path;
    while (hf_str_next(&path, '/', &piece))
        if (piece.len < 2 || piece.ptr[0] != 'v' || !hf_is_digit(piece.ptr[1]))
            name = piece;
    if (hf_equal(import.local, "."))
        import = (hf_import){.module = import.module, .flags = HF_IMPORT_ALL};
    else if (!import.local)
        import.local = hf_str_copy(walker->arena, name);
    hf_add_import(walker, node, import);
    return HF_UNKNOWN;
}

static const char *visit_package(hf_walker *walker, const hf_syntax *node) {
    walker->source->package = hf_walker_text(walker, node->first);
    return HF_UNKNOWN;
}

/* The members of an unnamed struct or interface belong to no symbol. */
static const char *visit_unnamed_type(hf_walker *walker, const hf_syntax *node) {
    if (hf_syntax_is(node->parent, "type_spec type_alias"))
        hf_visit_children(walker, node);
    return HF_UNKNOWN;
}

static const hf_node_rule RULES[] = {
    {"identifier package_identifier", hf_visit_name},
    {"type_identifier", hf_visit_type_name},
    {"selector_expression qualified_type", hf_visit_member},
    {"call_expression", visit_call, "function", "arguments"},
    {"composite_literal", visit_composite},
    {"keyed_element", hf_visit_only, "value"},
    {"index_expression", hf_visit_element, "operand"},
    {"slice_expression unary_expression", hf_visit_inner, "operand"},
    {"parenthesized_expression parenthesized_type pointer_type literal_element", hf_visit_inner},
    {"channel_type", hf_visit_inner},
    {"slice_type array_type implicit_length_array_type", hf_visit_collection, "element"},
    {"map_type", hf_visit_collection, "value"},
    {"generic_type", hf_visit_generic},
    {"type_assertion_expression type_conversion_expression", hf_visit_cast, "type"},
    {"block if_statement for_statement expression_switch_statement expression_case default_case "
     "communication_case",
     hf_visit_block},
    {"type_switch_statement", visit_type_switch},
    {"short_var_declaration range_clause receive_statement", visit_short_declaration},
    {"assignment_statement", visit_assignment},
    {"inc_statement dec_statement", hf_visit_write},
    {"var_spec const_spec", visit_variable},
    {"function_declaration method_declaration method_elem func_literal function_type",
     visit_function},
    {"type_spec type_alias", visit_type},
    {"struct_type interface_type", visit_unnamed_type},
    {"field_declaration", visit_field},
    {"import_spec", visit_import},
    {"package_clause", visit_package},
    {0},
};

const hf_reader hf_go_reader = {.rules = RULES,
                                .strings = "interpreted_string_literal raw_string_literal"};
