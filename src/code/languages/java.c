/* Java's syntax. */
#include "code/languages/wiring.h"

#include <string.h>

static void walk_annotations(hf_walker *walker, int symbol, const hf_syntax *definition) {
    hf_symbol *defined = hf_defined(walker, symbol);
    const hf_syntax *modifiers = hf_syntax_child(definition, "modifiers");
    if (hf_syntax_has_word(modifiers, "private"))
        defined->flags |= HF_SYMBOL_PRIVATE;
    HF_EACH_CHILD (annotation, modifiers) {
        if (annotation->text.ptr == hf_defined(walker, symbol)->signature.ptr) {
            hf_str *signature = &hf_defined(walker, symbol)->signature;
            *signature = hf_str_trim(hf_str_from(*signature, annotation->text.len));
        }
        hf_walk(walker, annotation);
        hf_str name = hf_syntax_text(hf_syntax_field(annotation, "name"));
        hf_wire_decorator(walker, symbol,
                          (hf_decorator){.node = annotation,
                                         .name = name,
                                         .arguments = hf_syntax_field(annotation, "arguments")});
    }
}

static const char *visit_annotation(hf_walker *walker, const hf_syntax *node) {
    hf_walk_as(walker, hf_syntax_field(node, "name"), HF_REF_TYPE);
    return hf_walk_field(walker, node, "arguments");
}

static const char *visit_type_parameter(hf_walker *walker, const hf_syntax *node) {
    hf_local *name =
        hf_bind(walker, hf_syntax_text(hf_syntax_child(node, "type_identifier")), HF_UNKNOWN);
    const char *bound = hf_walk(walker, hf_syntax_first(hf_syntax_child(node, "type_bound")));
    name->chain = hf_or(bound, "Object");
    return HF_UNKNOWN;
}

static const char *declared_type(hf_walker *walker, const hf_syntax *declaration) {
    const hf_syntax *type = hf_syntax_field(declaration, "type");
    return hf_str_is(hf_syntax_text(type), "var") ? NULL : hf_walk_instance(walker, type);
}

static void walk_parameters(hf_walker *walker, const hf_syntax *parameters) {
    HF_EACH_CHILD (parameter, parameters) {
        if (hf_syntax_is(parameter, "spread_parameter")) {
            const hf_syntax *type = parameter->first;
            type = hf_syntax_is(type, "modifiers") ? type->next : type;
            hf_add_parameter(walker, hf_syntax_first(hf_syntax_last(parameter)),
                             hf_walk_instance(walker, type), HF_VARIADIC);
        } else if (!hf_syntax_is(parameter, "receiver_parameter")) {
            hf_add_parameter(walker,
                             parameter->first ? hf_syntax_field(parameter, "name") : parameter,
                             declared_type(walker, parameter), HF_REQUIRED);
        }
    }
}

static const char *visit_method(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *parameters = hf_syntax_field(node, "parameters");
    const hf_syntax *body = hf_syntax_field(node, "body");
    int symbol = hf_define(walker, HF_SYMBOL_METHOD, hf_syntax_field(node, "name"), node);
    hf_set_header(walker, symbol, node, parameters, body);
    if (hf_ends(node->type, "constructor_declaration"))
        hf_defined(walker, symbol)->flags |= HF_SYMBOL_CONSTRUCTOR;
    if (hf_syntax_is(node, "compact_constructor_declaration"))
        hf_defined(walker, symbol)->max_arguments = HF_ANY_COUNT;
    hf_frame outer = hf_open_function(walker, symbol);
    walk_annotations(walker, symbol, node);
    hf_walk_field(walker, node, "type_parameters");
    hf_set_result(walker, declared_type(walker, node));
    walk_parameters(walker, parameters);
    hf_walk(walker, hf_syntax_child(node, "throws"));
    hf_walk(walker, body);
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static const char *visit_lambda(hf_walker *walker, const hf_syntax *node) {
    hf_frame outer = hf_open_function(walker, HF_NO_SYMBOL);
    const hf_syntax *parameters = hf_syntax_field(node, "parameters");
    if (hf_syntax_is(parameters, "identifier"))
        hf_add_parameter(walker, parameters, NULL, HF_REQUIRED);
    walk_parameters(walker, parameters);
    hf_walk_except(walker, node, parameters);
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static const char *visit_initializer(hf_walker *walker, const hf_syntax *node) {
    hf_frame outer = hf_open_block(walker);
    walker->frame.in_function = true;
    hf_visit_children(walker, node);
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static void walk_body(hf_walker *walker, int type, const hf_syntax *body) {
    const char *class = hf_chain_of(walker, type);
    hf_bind(walker, hf_str_of("this"), hf_chain(walker, class, "!"));
    hf_bind(walker, hf_str_of("super"), hf_chain(walker, class, "^"));
    hf_walk(walker, body);
}

static const char *visit_class(hf_walker *walker, const hf_syntax *node) {
    bool is_interface = hf_syntax_is(node, "interface_declaration annotation_type_declaration");
    const hf_syntax *body = hf_syntax_field(node, "body");
    int symbol = hf_define(walker, is_interface ? HF_SYMBOL_INTERFACE : HF_SYMBOL_CLASS,
                           hf_syntax_field(node, "name"), node);
    hf_set_header(walker, symbol, node, NULL, body);
    hf_frame outer = hf_open_symbol(walker, symbol);
    walk_annotations(walker, symbol, node);
    /* Annotation processors such as Lombok add members, and so does the compiler. */
    if (hf_syntax_first(hf_syntax_child(node, "modifiers")) ||
        hf_syntax_is(node, "enum_declaration record_declaration"))
        hf_defined(walker, symbol)->flags |= HF_SYMBOL_OPEN;
    hf_walk_field(walker, node, "type_parameters");
    HF_EACH_CHILD (base, hf_syntax_field(node, "superclass"))
        hf_walk_base(walker, symbol, base);
    HF_EACH_CHILD (base,
                   hf_syntax_first(hf_syntax_child(node, "super_interfaces extends_interfaces")))
        hf_walk_base(walker, symbol, base);
    HF_EACH_CHILD (component, hf_syntax_field(node, "parameters")) {
        const char *held = declared_type(walker, component);
        int field =
            hf_define(walker, HF_SYMBOL_FIELD, hf_syntax_field(component, "name"), component);
        hf_defined(walker, field)->value = held;
        hf_defined(walker, field)->flags |= HF_SYMBOL_GETTER;
    }
    walk_body(walker, symbol, body);
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static const char *walk_anonymous(hf_walker *walker, const char *base, hf_str base_name,
                                  const hf_syntax *body) {
    hf_str name = hf_str_of(hf_format(walker->scratch, "new %.*s", HF_STR_ARG(base_name)));
    int symbol = hf_define_named(walker, HF_SYMBOL_CLASS, name, body, body);
    hf_defined(walker, symbol)->flags |= HF_SYMBOL_ANONYMOUS | HF_SYMBOL_LOCAL;
    hf_add_base(walker, symbol, hf_or(base, HF_UNKNOWN));
    hf_frame outer = hf_open_symbol(walker, symbol);
    walk_body(walker, symbol, body);
    hf_close(walker, outer);
    return hf_chain_of(walker, symbol);
}

static const char *visit_new(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *type = hf_syntax_field(node, "type");
    const hf_syntax *body = hf_syntax_child(node, "class_body");
    if (node->first != type)
        hf_walk(walker, node->first);
    const char *whole = NULL;
    if (hf_syntax_is(type, "generic_type")) {
        whole = hf_walk(walker, type);
        type = type->first;
    }
    const char *class = whole && !hf_ends(whole, "]") ? whole : hf_walk(walker, type);
    hf_use_call(walker, node, class, hf_syntax_field(node, "arguments"));
    if (body)
        class = walk_anonymous(walker, class,
                               hf_syntax_text(hf_syntax_first(type) ? hf_syntax_last(type) : type),
                               body);
    return hf_chain(walker, whole && !body ? whole : class, "!");
}

static const char *visit_enum_constant(hf_walker *walker, const hf_syntax *node) {
    int type = walker->frame.symbol;
    if (type == HF_NO_SYMBOL)
        return hf_visit_children(walker, node);
    const char *class = hf_chain_of(walker, type);
    int symbol = hf_define(walker, HF_SYMBOL_CONSTANT, hf_syntax_field(node, "name"), node);
    hf_defined(walker, symbol)->value = hf_chain(walker, class, "!");
    hf_frame outer = hf_open_symbol(walker, symbol);
    hf_walk_field(walker, node, "arguments");
    if (hf_syntax_field(node, "body"))
        walk_anonymous(walker, class, hf_str_of(hf_defined(walker, type)->name),
                       hf_syntax_field(node, "body"));
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static const char *visit_field(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *modifiers = hf_syntax_child(node, "modifiers");
    bool is_constant =
        hf_syntax_is(node, "constant_declaration") ||
        (hf_syntax_has_word(modifiers, "static") && hf_syntax_has_word(modifiers, "final"));
    HF_EACH_CHILD (declarator, node) {
        if (!hf_syntax_plays(declarator, "declarator"))
            continue;
        int symbol = hf_define(walker, is_constant ? HF_SYMBOL_CONSTANT : HF_SYMBOL_FIELD,
                               declarator->first, node);
        hf_set_header(walker, symbol, node, NULL, hf_syntax_field(declarator, "value"));
        hf_frame outer = hf_open_symbol(walker, symbol);
        walk_annotations(walker, symbol, node);
        const char *held = declared_type(walker, node);
        hf_defined(walker, symbol)->value = held;
        hf_walk_field(walker, declarator, "value");
        hf_close(walker, outer);
    }
    return HF_UNKNOWN;
}

static const char *visit_locals(hf_walker *walker, const hf_syntax *node) {
    const char *held = declared_type(walker, node);
    HF_EACH_CHILD (declarator, node)
        if (hf_syntax_plays(declarator, "declarator")) {
            const char *value = hf_walk_field(walker, declarator, "value");
            hf_bind(walker, hf_syntax_text(declarator->first), held ? held : value);
        }
    return HF_UNKNOWN;
}

/* A resource, a loop's variable or a caught exception. */
static const char *visit_binding(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *name = hf_syntax_field(node, "name");
    if (!name)
        return hf_visit_children(walker, node);
    const hf_syntax *caught = hf_syntax_first(hf_syntax_child(node, "catch_type"));
    const char *held = declared_type(walker, node);
    for (; caught; caught = caught->next)
        held = hf_chain_merge(held, hf_walk_instance(walker, caught));
    const char *value = hf_walk_field(walker, node, "value");
    if (hf_syntax_is(node, "enhanced_for_statement"))
        value = hf_chain(walker, value, "[");
    hf_bind(walker, name->text, held ? held : value);
    return HF_UNKNOWN;
}

static const char *visit_for_each(hf_walker *walker, const hf_syntax *node) {
    hf_frame outer = hf_open_block(walker);
    visit_binding(walker, node);
    hf_walk_field(walker, node, "body");
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

/* `value instanceof Type name` and `case Type name`. */
static const char *visit_type_test(hf_walker *walker, const hf_syntax *node) {
    const char *type = NULL;
    HF_EACH_CHILD (part, node)
        if (!part->next && part != node->first && hf_syntax_is(part, "identifier"))
            hf_bind(walker, part->text, hf_chain(walker, type, "!"));
        else
            type = hf_walk(walker, part);
    return "boolean.!";
}

static const char *visit_invocation(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *object = hf_syntax_field(node, "object");
    const hf_syntax *name = hf_syntax_field(node, "name");
    if (!name)
        return hf_visit_children(walker, node);
    const char *receiver = hf_walk(walker, object);
    if (object && object->next != name && hf_syntax_is(object->next, "super"))
        receiver = hf_chain(walker, receiver, "!");
    /* No local hides a method. */
    const char *callee = object ? hf_use_member(walker, receiver, name)
                                : hf_add_ref(walker, HF_REF_READ, name, name->text, NULL)->chain;
    return hf_use_call(walker, node, callee, hf_syntax_field(node, "arguments"));
}

static const char *visit_field_access(hf_walker *walker, const hf_syntax *node) {
    if (hf_syntax_is(hf_syntax_last(node), "this"))
        return hf_walk_instance(walker, node->first);
    return hf_visit_member(walker, node);
}

static const char *visit_method_reference(hf_walker *walker, const hf_syntax *node) {
    const char *chain = hf_walk(walker, node->first);
    if (!hf_str_ends(node->text, "::new"))
        chain = hf_use_member(walker, chain, hf_syntax_last(node));
    hf_ref *use = hf_use_as(walker, chain, HF_REF_CALL);
    if (use)
        use->arguments = HF_ANY_COUNT;
    return HF_UNKNOWN;
}

static const char *visit_import(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *path = node->first;
    hf_import import = {.module = hf_walker_text(walker, path), .flags = HF_IMPORT_ALL};
    if (!hf_syntax_child(node, "asterisk")) {
        const char *name = hf_walker_text(walker, hf_syntax_field(path, "name"));
        import = (hf_import){name, hf_walker_text(walker, hf_syntax_field(path, "scope")), name};
    }
    if (import.module)
        hf_add_import(walker, node, import);
    return HF_UNKNOWN;
}

static const char *visit_package(hf_walker *walker, const hf_syntax *node) {
    walker->source->package = hf_walker_text(walker, hf_syntax_last(node));
    return HF_UNKNOWN;
}

static const hf_node_rule RULES[] = {
    {"identifier", hf_visit_name},
    {"type_identifier", hf_visit_type_name},
    {"this super", hf_visit_keyword},
    {"integral_type floating_point_type boolean_type", hf_visit_literal},
    {"string_literal", hf_visit_literal, "String.!"},
    {"character_literal", hf_visit_literal, "char.!"},
    {"true false", hf_visit_literal, "boolean.!"},
    {"field_access", visit_field_access, "object", "field"},
    {"scoped_type_identifier scoped_identifier", hf_visit_member},
    {"method_invocation", visit_invocation},
    {"method_reference", visit_method_reference},
    {"explicit_constructor_invocation", hf_visit_call, "constructor", "arguments"},
    {"object_creation_expression", visit_new},
    {"array_access", hf_visit_element, "array"},
    {"array_type", hf_visit_collection, "element"},
    {"generic_type", hf_visit_generic},
    {"parenthesized_expression annotated_type wildcard", hf_visit_inner},
    {"element_value_pair", hf_visit_only, "value"},
    {"cast_expression", hf_visit_cast, "type"},
    {"assignment_expression update_expression", hf_visit_write},
    {"block constructor_body", visit_initializer},
    {"for_statement catch_clause try_with_resources_statement switch_block", hf_visit_block},
    {"enhanced_for_statement", visit_for_each},
    {"resource catch_formal_parameter", visit_binding},
    {"instanceof_expression type_pattern record_pattern_component", visit_type_test},
    {"local_variable_declaration", visit_locals},
    {"field_declaration constant_declaration", visit_field},
    {"enum_constant", visit_enum_constant},
    {"type_parameter", visit_type_parameter},
    {"lambda_expression", visit_lambda},
    {"method_declaration constructor_declaration compact_constructor_declaration "
     "annotation_type_element_declaration",
     visit_method},
    {"class_declaration interface_declaration enum_declaration record_declaration "
     "annotation_type_declaration",
     visit_class},
    {"annotation marker_annotation", visit_annotation},
    {"import_declaration", visit_import},
    {"package_declaration", visit_package},
    {"module_declaration break_statement continue_statement", hf_visit_nothing},
    {0},
};

const hf_reader hf_java_reader = {.rules = RULES,
                                  .strings = "string_literal",
                                  .collections = "java-collections",
                                  .wrappers = "java-wrappers",
                                  .has_overloads = true};
