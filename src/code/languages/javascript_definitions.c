/* The syntax of functions, classes, variables and types in JavaScript and TypeScript. */
#include "code/languages/javascript.h"
#include "code/languages/wiring.h"

#include <string.h>

static const hf_syntax *with_export(const hf_syntax *node) {
    return hf_syntax_is(node->parent, "export_statement ambient_declaration") ? node->parent : node;
}

/* What the top of a file defines is private until it is exported. */
static int define(hf_walker *walker, hf_symbol_kind kind, const hf_syntax *name,
                  const hf_syntax *node) {
    int symbol = hf_define(walker, kind, name, with_export(node));
    if (walker->frame.symbol == HF_NO_SYMBOL && !hf_contains(walker->source->path, ".d.ts"))
        hf_defined(walker, symbol)->flags |= HF_SYMBOL_PRIVATE;
    return symbol;
}

static void bind_pattern(hf_walker *walker, const hf_syntax *pattern, const char *value) {
    if (!hf_syntax_is(pattern, "object_pattern")) {
        hf_bind_all(walker, pattern, HF_JS_NAMES);
        return;
    }
    HF_EACH_CHILD (part, pattern)
        if (hf_syntax_is(part, HF_JS_NAMES))
            hf_bind(walker, part->text, hf_chain(walker, value, hf_walker_text(walker, part)));
        else
            hf_bind_all(walker, part, HF_JS_NAMES);
}

static void walk_parameter(hf_walker *walker, const hf_syntax *parameter, int type) {
    const hf_syntax *pattern = hf_syntax_field(parameter, "pattern");
    const hf_syntax *fallback = hf_syntax_field(parameter, "value");
    if (hf_syntax_is(parameter, "assignment_pattern")) {
        pattern = parameter->first;
        fallback = hf_syntax_last(parameter);
    }
    pattern = pattern ? pattern : parameter;
    hf_walk(walker, fallback);
    const char *held = hf_walk_instance(walker, hf_syntax_field(parameter, "type"));
    bool is_optional = fallback || hf_syntax_is(parameter, "optional_parameter");
    hf_arity arity = is_optional ? HF_OPTIONAL : HF_REQUIRED;
    if (hf_syntax_is(pattern, "this")) {
        hf_bind(walker, pattern->text, held);
    } else if (hf_syntax_is(pattern, "identifier")) {
        hf_add_parameter(walker, pattern, held, arity);
        if (type != HF_NO_SYMBOL && pattern->text.ptr != parameter->text.ptr)
            hf_define_implicit(walker, type, pattern, parameter, held);
    } else {
        hf_add_parameter(walker, NULL, NULL,
                         hf_syntax_is(pattern, "rest_pattern") ? HF_VARIADIC : arity);
        bind_pattern(walker, pattern, held);
    }
}

const char *hf_js_visit_type_parameter(hf_walker *walker, const hf_syntax *node) {
    const char *bound = hf_walk_field(walker, node, "constraint");
    hf_bind(walker, hf_syntax_text(hf_syntax_field(node, "name")), hf_or(bound, HF_UNKNOWN));
    return HF_UNKNOWN;
}

static void walk_function(hf_walker *walker, int symbol, const hf_syntax *node, const char *self) {
    const hf_syntax *parameters = hf_syntax_field(node, "parameters");
    const hf_syntax *lone = hf_syntax_field(node, "parameter");
    const hf_syntax *body = hf_syntax_field(node, "body");
    int constructed = HF_NO_SYMBOL;
    if (symbol != HF_NO_SYMBOL) {
        hf_set_header(walker, symbol, node, lone ? lone : parameters, body);
        hf_symbol *function = hf_defined(walker, symbol);
        function->flags |= body ? 0 : HF_SYMBOL_DECLARED;
        constructed = function->flags & HF_SYMBOL_CONSTRUCTOR ? function->parent : HF_NO_SYMBOL;
    }
    hf_frame outer = hf_open_function(walker, symbol);
    if (!hf_syntax_is(node, "arrow_function"))
        hf_bind(walker, hf_str_of("this"), hf_or(self, HF_UNKNOWN));
    const hf_syntax *own_name = hf_syntax_field(node, "name");
    if (own_name && hf_syntax_is(node, "function_expression"))
        hf_bind(walker, own_name->text,
                symbol == HF_NO_SYMBOL ? HF_UNKNOWN : hf_chain_of(walker, symbol));
    hf_walk_field(walker, node, "type_parameters");
    if (lone)
        hf_add_parameter(walker, lone, NULL, HF_REQUIRED);
    HF_EACH_CHILD (parameter, parameters)
        walk_parameter(walker, parameter, constructed);
    hf_set_result(walker, hf_walk_instance(walker, hf_syntax_field(node, "return_type")));
    if (hf_syntax_is(body, "statement_block"))
        hf_visit_children(walker, body);
    else
        hf_visit_return(walker, &(hf_syntax){.first = body});
    hf_close(walker, outer);
}

const char *hf_js_visit_lambda(hf_walker *walker, const hf_syntax *node) {
    walk_function(walker, HF_NO_SYMBOL, node, NULL);
    return HF_UNKNOWN;
}

const char *hf_js_visit_function(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *name = hf_syntax_field(node, "name");
    int symbol = define(walker, HF_SYMBOL_FUNCTION, name, node);
    bool is_constructor = name && name->text.len > 0 && hf_is_upper(name->text.ptr[0]);
    walk_function(walker, symbol, node,
                  is_constructor ? hf_chain(walker, hf_chain_of(walker, symbol), "!") : NULL);
    return HF_UNKNOWN;
}

static void walk_decorator(hf_walker *walker, int symbol, const hf_syntax *node) {
    int scope = walker->frame.symbol;
    walker->frame.symbol = symbol;
    hf_extend(walker, symbol, node);
    hf_walk(walker, node->first);
    const hf_syntax *call = node->first;
    hf_wire_decorator(walker, symbol,
                      (hf_decorator){.node = node,
                                     .name = hf_syntax_text(hf_syntax_first(call)),
                                     .arguments = hf_syntax_field(call, "arguments")});
    walker->frame.symbol = scope;
}

static int define_member(hf_walker *walker, const hf_syntax *member, const char *self) {
    const hf_syntax *name = hf_syntax_field(member, "name");
    name = name ? name : hf_syntax_field(member, "property");
    name = name ? name : hf_syntax_field(member, "key");
    if (!name || hf_syntax_is(name, "computed_property_name")) {
        hf_symbol *holder = hf_defined(walker, walker->frame.symbol);
        if (!hf_syntax_is(member, "shorthand_property_identifier")) {
            holder->flags |= HF_SYMBOL_OPEN;
            hf_walk(walker, member);
            return HF_NO_SYMBOL;
        }
        name = member;
    }
    if (!hf_syntax_field(member, "parameters"))
        return hf_js_define_value(walker, hf_syntax_unquoted(name), name, member,
                                  name == member ? name : hf_syntax_field(member, "value"), NULL);
    int symbol = hf_define_named(walker, HF_SYMBOL_METHOD, hf_syntax_unquoted(name), name, member);
    if (hf_str_is(name->text, "constructor"))
        hf_defined(walker, symbol)->flags |= HF_SYMBOL_CONSTRUCTOR;
    if (name->text.ptr != member->text.ptr &&
        (hf_syntax_has_word(member, "get") || hf_syntax_has_word(member, "set")))
        hf_defined(walker, symbol)->flags |= HF_SYMBOL_GETTER;
    walk_function(walker, symbol, member, self);
    return symbol;
}

/* The members of the open class, interface or object. */
static void walk_members(hf_walker *walker, const hf_syntax *body, const char *self) {
    const hf_syntax *decorators = NULL;
    HF_EACH_CHILD (member, body) {
        if (hf_syntax_is(member, "decorator")) {
            decorators = decorators ? decorators : member;
            continue;
        }
        int symbol = define_member(walker, member, self);
        decorators = decorators ? decorators : member->first;
        for (; symbol != HF_NO_SYMBOL && hf_syntax_is(decorators, "decorator");
             decorators = decorators->next)
            walk_decorator(walker, symbol, decorators);
        decorators = NULL;
    }
}

static void walk_heritage(hf_walker *walker, int type, const hf_syntax *clause) {
    HF_EACH_CHILD (part, clause)
        if (hf_syntax_is(part, "extends_clause implements_clause"))
            walk_heritage(walker, type, part);
        else if (hf_syntax_is(part, "type_arguments"))
            hf_walk(walker, part);
        else
            hf_walk_base(walker, type, part);
}

static void walk_class(hf_walker *walker, int symbol, const hf_syntax *node) {
    const hf_syntax *body = hf_syntax_field(node, "body");
    hf_set_header(walker, symbol, node, NULL, body);
    hf_frame outer = hf_open_symbol(walker, symbol);
    const char *self = hf_chain(walker, hf_chain_of(walker, symbol), "!");
    hf_bind(walker, hf_str_of("this"), self);
    hf_bind(walker, hf_str_of("super"), hf_chain(walker, hf_chain_of(walker, symbol), "^"));
    hf_walk_field(walker, node, "type_parameters");
    walk_heritage(walker, symbol, hf_syntax_child(node, "class_heritage extends_type_clause"));
    const hf_syntax *decorator = hf_syntax_child(with_export(node), "decorator");
    for (; hf_syntax_is(decorator, "decorator"); decorator = decorator->next)
        walk_decorator(walker, symbol, decorator);
    walk_members(walker, body, self);
    hf_close(walker, outer);
}

const char *hf_js_visit_class(hf_walker *walker, const hf_syntax *node) {
    bool is_interface = hf_syntax_is(node, "interface_declaration");
    int symbol = define(walker, is_interface ? HF_SYMBOL_INTERFACE : HF_SYMBOL_CLASS,
                        hf_syntax_field(node, "name"), node);
    walk_class(walker, symbol, node);
    return hf_chain_of(walker, symbol);
}

static bool has_methods(const hf_syntax *object) {
    HF_EACH_CHILD (member, object)
        if (hf_syntax_is(member, "method_definition shorthand_property_identifier") ||
            hf_syntax_is(hf_syntax_field(member, "value"), HF_JS_FUNCTIONS))
            return true;
    return false;
}

static const hf_syntax *unwrapped(const hf_syntax *value) {
    while (hf_syntax_is(value, "parenthesized_expression satisfies_expression") ||
           (hf_syntax_is(value, "as_expression") && hf_str_ends(value->text, " const")))
        value = value->first;
    return value;
}

static void walk_value(hf_walker *walker, int symbol, const hf_syntax *type, const hf_syntax *value,
                       const char *self) {
    hf_frame outer = hf_open_symbol(walker, symbol);
    const char *held = hf_walk_instance(walker, type);
    if (hf_syntax_is(value, HF_JS_FUNCTIONS)) {
        walk_function(walker, symbol, value, self);
    } else if (hf_syntax_is(value, "class")) {
        walk_class(walker, symbol, value);
    } else if (hf_syntax_is(value, "object") && has_methods(value)) {
        walk_members(walker, value, hf_chain_of(walker, symbol));
    } else {
        walker->frame.in_function = true;
        const char *chain = hf_walk(walker, value);
        hf_defined(walker, symbol)->value = held ? held : chain;
    }
    hf_close(walker, outer);
}

static hf_symbol_kind kind_of_value(const hf_syntax *value, bool is_member, hf_symbol_kind plain) {
    if (hf_syntax_is(value, HF_JS_FUNCTIONS))
        return is_member ? HF_SYMBOL_METHOD : HF_SYMBOL_FUNCTION;
    if (hf_syntax_is(value, "class"))
        return HF_SYMBOL_CLASS;
    return is_member ? HF_SYMBOL_FIELD : plain;
}

int hf_js_define_value(hf_walker *walker, hf_str name, const hf_syntax *at, const hf_syntax *whole,
                       const hf_syntax *value, const char *owner) {
    value = unwrapped(value);
    bool is_export = hf_equal(owner, HF_JS_EXPORTS);
    bool is_member = owner ? !is_export : walker->frame.symbol != HF_NO_SYMBOL;
    int symbol = hf_define_named(walker, kind_of_value(value, is_member, HF_SYMBOL_CONSTANT), name,
                                 at, whole);
    const char *self = owner;
    if (is_export) {
        hf_defined(walker, symbol)->owner = owner;
    } else if (owner && hf_ends(owner, ".prototype")) {
        const char *type =
            hf_str_copy(walker->arena, (hf_str){owner, strlen(owner) - strlen(".prototype")});
        hf_set_owner(walker, symbol, type);
        self = hf_chain(walker, type, "!");
    } else if (owner) {
        hf_set_owner(walker, symbol, owner);
    } else if (is_member) {
        self = hf_chain_of(walker, walker->frame.symbol);
    }
    walk_value(walker, symbol, hf_syntax_field(whole, "type"), value, self);
    return symbol;
}

static void define_all(hf_walker *walker, const hf_syntax *pattern, const hf_syntax *statement) {
    if (hf_syntax_is(pattern, HF_JS_NAMES))
        define(walker, HF_SYMBOL_CONSTANT, pattern, statement);
    HF_EACH_CHILD (part, pattern)
        if (!hf_syntax_plays(part, "right"))
            define_all(walker, part, statement);
}

const char *hf_js_visit_declarator(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *name = hf_syntax_field(node, "name");
    const hf_syntax *type = hf_syntax_field(node, "type");
    const hf_syntax *value = unwrapped(hf_syntax_field(node, "value"));
    const hf_syntax *statement = node->parent;
    if (!name || hf_js_bind_required(walker, name, value))
        return HF_UNKNOWN;
    bool is_plain = hf_syntax_is(name, "identifier");
    bool is_var = hf_str_starts(statement->text, "var");
    bool is_local = walker->frame.in_function || hf_syntax_is(statement->parent, "for_statement");
    if (is_plain &&
        (!is_local || hf_syntax_is(value, HF_JS_FUNCTIONS) || hf_syntax_is(value, "class"))) {
        hf_symbol_kind plain =
            hf_str_starts(statement->text, "const") ? HF_SYMBOL_CONSTANT : HF_SYMBOL_VARIABLE;
        bool is_alone = statement->first == node && !node->next;
        int symbol =
            define(walker, kind_of_value(value, false, plain), name, is_alone ? statement : node);
        walk_value(walker, symbol, type, value, NULL);
        return HF_UNKNOWN;
    }
    const char *held = hf_walk_instance(walker, type);
    const char *chain = hf_walk(walker, value);
    if (is_plain) {
        hf_local *local = hf_bind(walker, name->text, held ? held : chain);
        local->is_typed = held;
        local->block = statement->parent;
        local->outlives_block = is_var;
    } else if (is_local) {
        bind_pattern(walker, name, held ? held : chain);
    } else {
        define_all(walker, name, statement);
    }
    return HF_UNKNOWN;
}

const char *hf_js_visit_type_alias(hf_walker *walker, const hf_syntax *node) {
    int symbol = define(walker, HF_SYMBOL_TYPE, hf_syntax_field(node, "name"), node);
    const hf_syntax *value = hf_syntax_field(node, "value");
    hf_frame outer = hf_open_symbol(walker, symbol);
    hf_walk_field(walker, node, "type_parameters");
    if (hf_syntax_is(value, "object_type")) {
        walk_members(walker, value, NULL);
    } else {
        const char *chain = hf_walk(walker, value);
        hf_defined(walker, symbol)->value = chain;
    }
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

const char *hf_js_visit_enum(hf_walker *walker, const hf_syntax *node) {
    int symbol = define(walker, HF_SYMBOL_CLASS, hf_syntax_field(node, "name"), node);
    hf_frame outer = hf_open_symbol(walker, symbol);
    HF_EACH_CHILD (member, hf_syntax_field(node, "body")) {
        const hf_syntax *name = hf_syntax_is(member, "enum_assignment") ? member->first : member;
        hf_define_named(walker, HF_SYMBOL_CONSTANT, hf_syntax_unquoted(name), member, member);
        hf_walk_field(walker, member, "value");
    }
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

const char *hf_js_visit_namespace(hf_walker *walker, const hf_syntax *node) {
    int symbol = define(walker, HF_SYMBOL_MODULE, hf_syntax_field(node, "name"), node);
    hf_frame outer = hf_open_symbol(walker, symbol);
    hf_walk_field(walker, node, "body");
    hf_close(walker, outer);
    return HF_UNKNOWN;
}
