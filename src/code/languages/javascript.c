/* The syntax of JavaScript, TypeScript and their JSX forms. */
#include "code/languages/javascript.h"

/* `exports.name = ...`, `module.exports = ...` and `Type.prototype.name = function`. */
static bool define_assigned(hf_walker *walker, const hf_syntax *node, const hf_syntax *left,
                            const hf_syntax *right) {
    const hf_syntax *name = hf_syntax_field(left, "property");
    hf_str object = hf_syntax_text(left->first);
    const hf_syntax *whole =
        hf_syntax_is(node->parent, "expression_statement") ? node->parent : node;
    if (!name || !right || hf_str_starts(object, "this"))
        return false;
    if (hf_str_is(left->text, HF_JS_WHOLE_MODULE)) {
        const hf_syntax *holder = hf_syntax_field(node->parent, "name");
        if (holder && hf_syntax_is(right, "object") && !right->first)
            hf_js_export(walker, node, HF_JS_WHOLE_MODULE, hf_walker_text(walker, holder));
        hf_js_export_value(walker, HF_JS_WHOLE_MODULE, whole, right);
    } else if (hf_str_is(object, HF_JS_EXPORTS) || hf_str_is(object, HF_JS_WHOLE_MODULE)) {
        if (hf_syntax_is(right, "identifier member_expression") ||
            hf_js_required_module(walker, right))
            hf_js_export(walker, node, hf_walker_text(walker, name), hf_walk(walker, right));
        else if (hf_syntax_is(right, "assignment_expression unary_expression"))
            hf_walk(walker, right);
        else
            hf_js_define_value(walker, name->text, name, whole, right, HF_JS_EXPORTS);
    } else if (hf_syntax_is(right, HF_JS_FUNCTIONS) &&
               (!walker->frame.in_function || hf_str_ends(object, ".prototype"))) {
        hf_js_define_value(walker, name->text, name, whole, right,
                           hf_or(hf_walk(walker, left->first), HF_UNKNOWN));
    } else {
        return false;
    }
    return true;
}

static const char *visit_assignment(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *left = node->first;
    const hf_syntax *right = hf_syntax_field(node, "right");
    if (!left || define_assigned(walker, node, left, right))
        return HF_UNKNOWN;
    hf_local *local = hf_local_named(walker, left->text);
    if (!local && !hf_syntax_is(left, "member_expression identifier"))
        return hf_visit_write(walker, node);
    const char *value = hf_walk(walker, right);
    if (local) {
        hf_rebind(local, value, node->parent);
    } else if (left->first) {
        const char *receiver = hf_walk(walker, left->first);
        const hf_syntax *name = hf_syntax_last(left);
        hf_use_as(walker, hf_use_member(walker, receiver, name), HF_REF_WRITE);
        if (hf_self_type(receiver) != HF_NO_SYMBOL &&
            !hf_str_ends(hf_syntax_text(right), ".bind(this)"))
            hf_define_implicit(walker, hf_self_type(receiver), name, node, value);
    } else {
        int global = hf_defined_as(walker, hf_walk_as(walker, left, HF_REF_WRITE));
        hf_symbol *variable = global == HF_NO_SYMBOL ? NULL : hf_defined(walker, global);
        if (variable && variable->kind == HF_SYMBOL_VARIABLE && !hf_ends(variable->value, ".!"))
            variable->value = hf_chain_merge(variable->value, value);
    }
    return value;
}

static const char *visit_call(hf_walker *walker, const hf_syntax *node) {
    const char *module = hf_js_required_module(walker, node);
    if (module)
        return hf_add_import(walker, node, (hf_import){.module = module});
    hf_str callee = hf_syntax_text(node->first);
    if (hf_str_among(callee, "Object.assign Object.defineProperty Object.defineProperties "
                             "__exportStar __export"))
        walker->source->is_open = true;
    return hf_visit_call(walker, node);
}

static const char *visit_for_in(hf_walker *walker, const hf_syntax *node) {
    hf_frame outer = hf_open_block(walker);
    const hf_syntax *left = hf_syntax_field(node, "left");
    const char *items = hf_walk_field(walker, node, "right");
    if (hf_syntax_is(left, "identifier") && hf_syntax_has_word(node, "of"))
        hf_bind(walker, left->text, hf_chain(walker, items, "["));
    else
        hf_bind_all(walker, left, HF_JS_NAMES);
    hf_walk_field(walker, node, "body");
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static const char *visit_catch(hf_walker *walker, const hf_syntax *node) {
    hf_frame outer = hf_open_block(walker);
    hf_bind_all(walker, hf_syntax_field(node, "parameter"), HF_JS_NAMES);
    hf_walk_field(walker, node, "body");
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static const char *visit_element(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *name = hf_syntax_field(node, "name");
    hf_walk_except(walker, node, name);
    if (name && name->text.len > 0 && (name->first || hf_is_upper(name->text.ptr[0]))) {
        hf_ref *use = hf_use_as(walker, hf_walk(walker, name), HF_REF_CALL);
        if (use)
            use->arguments = HF_ANY_COUNT;
    }
    return HF_UNKNOWN;
}

static const char *visit_union(hf_walker *walker, const hf_syntax *node) {
    const char *chain = NULL;
    HF_EACH_CHILD (part, node)
        if (!hf_str_among(part->text, "null undefined"))
            chain = hf_chain_merge(chain, hf_walk(walker, part));
    return chain;
}

static const char *visit_this_type(hf_walker *walker, const hf_syntax *node) {
    int type = hf_self_type(hf_visit_keyword(walker, node));
    return type == HF_NO_SYMBOL ? HF_UNKNOWN : hf_chain_of(walker, type);
}

static const hf_node_rule RULES[] = {
    {"identifier shorthand_property_identifier", hf_visit_name},
    {"type_identifier", hf_visit_type_name},
    {"this super", hf_visit_keyword},
    {"this_type", visit_this_type},
    {"null undefined", hf_visit_null},
    {"string template_string", hf_visit_literal, "String.!"},
    {"array", hf_visit_literal, "Array.!"},
    {"member_expression", hf_visit_member, "object", "property"},
    {"nested_type_identifier nested_identifier", hf_visit_member},
    {"call_expression", visit_call, "function", "arguments"},
    {"new_expression", hf_visit_call, "constructor", "arguments"},
    {"subscript_expression", hf_visit_element, "object"},
    {"parenthesized_expression await_expression non_null_expression type_annotation "
     "parenthesized_type readonly_type constraint sequence_expression",
     hf_visit_inner},
    {"as_expression", hf_visit_cast},
    {"array_type", hf_visit_collection},
    {"generic_type", hf_visit_generic},
    {"union_type", visit_union},
    {"type_parameter", hf_js_visit_type_parameter},
    {"statement_block for_statement switch_body", hf_visit_block},
    {"for_in_statement", visit_for_in},
    {"catch_clause", visit_catch},
    {"return_statement", hf_visit_return},
    {"variable_declarator", hf_js_visit_declarator},
    {"assignment_expression", visit_assignment, "left"},
    {"augmented_assignment_expression update_expression", hf_visit_write},
    {"function_declaration generator_function_declaration function_signature",
     hf_js_visit_function},
    {"arrow_function function_expression generator_function method_definition function_type "
     "method_signature call_signature construct_signature constructor_type",
     hf_js_visit_lambda},
    {"class_declaration abstract_class_declaration interface_declaration class", hf_js_visit_class},
    {"type_alias_declaration", hf_js_visit_type_alias},
    {"enum_declaration", hf_js_visit_enum},
    {"internal_module module", hf_js_visit_namespace},
    {"jsx_opening_element jsx_self_closing_element", visit_element},
    {"jsx_closing_element", hf_visit_nothing},
    {"import_statement", hf_js_visit_import},
    {"export_statement", hf_js_visit_export},
    {0},
};

const hf_reader hf_javascript_reader = {.rules = RULES,
                                        .strings = "string template_string",
                                        .collections = "javascript-collections",
                                        .wrappers = "javascript-wrappers",
                                        .is_dynamic = true};
