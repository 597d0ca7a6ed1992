/* Python's syntax. */
#include "code/languages/wiring.h"
#include "code/words.h"

#include <string.h>

static const char PATTERNS[] = "pattern_list tuple_pattern list_pattern tuple list "
                               "list_splat_pattern list_splat parenthesized_expression";

static hf_decorator decorator_of(const hf_syntax *node) {
    hf_decorator decorator = {.node = node};
    const hf_syntax *name = node->first;
    if (hf_syntax_is(name, "call")) {
        decorator.arguments = hf_syntax_field(name, "arguments");
        name = name->first;
    }
    if (hf_syntax_is(name, "attribute")) {
        decorator.receiver = hf_syntax_text(name->first);
        name = hf_syntax_last(name);
    }
    decorator.name = hf_syntax_text(name);
    return decorator;
}

static const hf_syntax *with_decorators(const hf_syntax *definition) {
    return hf_syntax_is(definition->parent, "decorated_definition") ? definition->parent
                                                                    : definition;
}

static bool is_decorated(const hf_syntax *definition, const char *names) {
    HF_EACH_CHILD (child, with_decorators(definition))
        if (hf_syntax_is(child, "decorator") && hf_str_among(decorator_of(child).name, names))
            return true;
    return false;
}

static void walk_decorators(hf_walker *walker, int symbol, const hf_syntax *definition) {
    hf_frame outer = hf_open_symbol(walker, symbol);
    HF_EACH_CHILD (child, with_decorators(definition)) {
        if (!hf_syntax_is(child, "decorator"))
            break;
        hf_walk(walker, child->first);
        hf_decorator decorator = decorator_of(child);
        hf_wire_decorator(walker, symbol, decorator);
        if (!hf_code_word("python-plain-decorators", decorator.name))
            hf_defined(walker, symbol)->flags |= HF_SYMBOL_OPEN;
    }
    hf_close(walker, outer);
}

static const hf_syntax *parameter_name(const hf_syntax *parameter) {
    while (parameter && !hf_syntax_is(parameter, "identifier"))
        parameter = parameter->first;
    return parameter;
}

static void walk_parameter(hf_walker *walker, const hf_syntax *parameter) {
    const hf_syntax *name = parameter_name(parameter);
    if (!name)
        return;
    const char *type = hf_walk_instance(walker, hf_syntax_field(parameter, "type"));
    const hf_syntax *fallback = hf_syntax_field(parameter, "value");
    hf_walk(walker, fallback);
    hf_arity arity = fallback ? HF_OPTIONAL : HF_REQUIRED;
    hf_add_parameter(walker, name, type, parameter->text.ptr[0] == '*' ? HF_VARIADIC : arity);
}

/* Binds `self` or `cls`, and returns the next parameter. */
static const hf_syntax *bind_receiver(hf_walker *walker, const hf_syntax *method, int type,
                                      const hf_syntax *first) {
    const char *class = hf_chain_of(walker, type);
    hf_bind(walker, hf_str_of("super()"), hf_chain(walker, class, "^"));
    hf_bind(walker, hf_str_of("Self"), class);
    const hf_syntax *name = parameter_name(first);
    if (!name || first->text.ptr[0] == '*' || is_decorated(method, "staticmethod"))
        return first;
    bool takes_class = is_decorated(method, "classmethod") || hf_str_is(name->text, "cls");
    hf_bind(walker, name->text, takes_class ? class : hf_chain(walker, class, "!"));
    return first->next;
}

static const char *visit_function(hf_walker *walker, const hf_syntax *node) {
    int type = hf_in_type(walker) ? walker->frame.symbol : HF_NO_SYMBOL;
    const hf_syntax *name = hf_syntax_field(node, "name");
    const hf_syntax *parameters = hf_syntax_field(node, "parameters");
    const hf_syntax *body = hf_syntax_field(node, "body");
    int symbol = hf_define(walker, type == HF_NO_SYMBOL ? HF_SYMBOL_FUNCTION : HF_SYMBOL_METHOD,
                           name, with_decorators(node));
    hf_set_header(walker, symbol, node, parameters, body);
    hf_symbol *function = hf_defined(walker, symbol);
    if (is_decorated(node, "overload"))
        function->flags |= HF_SYMBOL_DECLARED;
    if (is_decorated(node, "property cached_property setter deleter"))
        function->flags |= HF_SYMBOL_GETTER;
    if (type != HF_NO_SYMBOL && hf_equal(function->name, "__init__"))
        function->flags |= HF_SYMBOL_CONSTRUCTOR;
    if (hf_str_among(hf_syntax_text(name), "__getattr__ __getattribute__")) {
        if (type == HF_NO_SYMBOL)
            walker->source->is_open = true;
        else
            hf_defined(walker, type)->flags |= HF_SYMBOL_OPEN;
    }
    walk_decorators(walker, symbol, node);

    hf_frame outer = hf_open_function(walker, symbol);
    const hf_syntax *parameter = hf_syntax_first(parameters);
    if (type != HF_NO_SYMBOL)
        parameter = bind_receiver(walker, node, type, parameter);
    for (; parameter; parameter = parameter->next)
        walk_parameter(walker, parameter);
    hf_set_result(walker, hf_walk_instance(walker, hf_syntax_field(node, "return_type")));
    hf_walk(walker, body);
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static const char *visit_lambda(hf_walker *walker, const hf_syntax *node) {
    hf_frame outer = hf_open_function(walker, HF_NO_SYMBOL);
    HF_EACH_CHILD (parameter, hf_syntax_field(node, "parameters"))
        walk_parameter(walker, parameter);
    hf_walk_field(walker, node, "body");
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static const char *visit_class(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *body = hf_syntax_field(node, "body");
    int symbol =
        hf_define(walker, HF_SYMBOL_CLASS, hf_syntax_field(node, "name"), with_decorators(node));
    hf_set_header(walker, symbol, node, NULL, body);
    walk_decorators(walker, symbol, node);
    hf_frame outer = hf_open_symbol(walker, symbol);
    HF_EACH_CHILD (base, hf_syntax_field(node, "superclasses")) {
        if (hf_syntax_is(base, "keyword_argument")) {
            hf_walk(walker, base);
            hf_defined(walker, symbol)->flags |= HF_SYMBOL_OPEN;
        } else if (!hf_str_is(base->text, "object")) {
            hf_walk_base(walker, symbol, hf_syntax_is(base, "subscript") ? base->first : base);
        }
    }
    hf_walk(walker, body);
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static void assign_name(hf_walker *walker, const hf_syntax *name, const char *value,
                        const hf_syntax *statement) {
    hf_local *local = hf_local_named(walker, name->text);
    if (local && local->outlives_block) { /* Declared `global`. */
        hf_add_ref(walker, HF_REF_WRITE, name, name->text, NULL);
        int global = hf_defined_as(walker, hf_walker_text(walker, name));
        if (global != HF_NO_SYMBOL && !hf_symbol_is_callable(hf_defined(walker, global)))
            hf_defined(walker, global)->value =
                hf_chain_merge(hf_defined(walker, global)->value, value);
        walker->source->is_open |= global == HF_NO_SYMBOL;
    } else if (local && local->position >= walker->frame.first_local) {
        hf_rebind(local, value, statement);
    } else {
        hf_bind(walker, name->text, value)->block = statement ? statement->parent : NULL;
    }
}

static void assign(hf_walker *walker, const hf_syntax *target, const char *value,
                   const hf_syntax *statement) {
    if (hf_syntax_is(target, "identifier")) {
        if (walker->frame.in_function || !statement) {
            assign_name(walker, target, value, statement);
            return;
        }
        hf_symbol_kind kind = hf_in_type(walker) ? HF_SYMBOL_FIELD : hf_variable_kind(target->text);
        int symbol = hf_define(walker, kind, target, statement);
        hf_defined(walker, symbol)->value = value;
    } else if (hf_syntax_is(target, "attribute")) {
        const char *receiver = hf_walk(walker, target->first);
        const hf_syntax *name = hf_syntax_last(target);
        hf_use_as(walker, hf_use_member(walker, receiver, name), HF_REF_WRITE);
        if (hf_self_type(receiver) != HF_NO_SYMBOL)
            hf_define_implicit(walker, hf_self_type(receiver), name, statement ? statement : target,
                               value);
    } else if (hf_syntax_is(target, PATTERNS)) {
        HF_EACH_CHILD (part, target)
            assign(walker, part, HF_UNKNOWN, statement);
    } else if (hf_syntax_is(target, "subscript")) {
        hf_walk_except(walker, target, target->first);
        bool is_local = hf_local_named(walker, hf_syntax_text(target->first));
        hf_walk_as(walker, target->first, is_local ? HF_REF_READ : HF_REF_WRITE);
    }
}

static const char *visit_assignment(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *statement = node;
    while (statement->parent && hf_syntax_is(statement, "assignment"))
        statement = statement->parent;
    const hf_syntax *target = node->first;
    const hf_syntax *right = hf_syntax_field(node, "right");
    int symbol = HF_NO_SYMBOL;
    int scope = walker->frame.symbol;
    if (!walker->frame.in_function && hf_syntax_is(target, "identifier")) {
        symbol = (int)walker->source->symbols.count;
        assign(walker, target, NULL, statement);
        hf_wire_router(walker, target->text, hf_syntax_field(right, "arguments"));
        if (!hf_syntax_is(right, "assignment"))
            walker->frame.symbol = symbol;
    }
    const char *type = hf_walk_instance(walker, hf_syntax_field(node, "type"));
    const char *value = hf_walk(walker, right);
    walker->frame.symbol = scope;
    if (symbol != HF_NO_SYMBOL)
        hf_defined(walker, symbol)->value = type ? type : value;
    else
        assign(walker, target, type ? type : value, statement);
    return value;
}

static const char *visit_for(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *left = hf_syntax_field(node, "left");
    const hf_syntax *right = hf_syntax_field(node, "right");
    assign(walker, left, hf_chain(walker, hf_walk(walker, right), "["), NULL);
    for (const hf_syntax *rest = right ? right->next : NULL; rest; rest = rest->next)
        hf_walk(walker, rest);
    return HF_UNKNOWN;
}

static const char *visit_comprehension(hf_walker *walker, const hf_syntax *node) {
    hf_frame outer = hf_open_block(walker);
    hf_walk_except(walker, node, node->first);
    hf_walk(walker, node->first);
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static const char *visit_as(hf_walker *walker, const hf_syntax *node) {
    const char *value = hf_walk(walker, node->first);
    if (hf_syntax_is(node->parent, "except_clause"))
        value = hf_chain(walker, value, "!");
    else
        value = hf_chain(walker, hf_chain(walker, value, "__enter__"), "(0");
    const hf_syntax *alias = hf_syntax_last(node);
    assign(walker, hf_syntax_first(alias) ? alias->first : alias, value, NULL);
    return HF_UNKNOWN;
}

static const char *visit_walrus(hf_walker *walker, const hf_syntax *node) {
    const char *value = hf_walk_field(walker, node, "value");
    assign(walker, node->first, value, NULL);
    return value;
}

static const char *visit_dotted_name(hf_walker *walker, const hf_syntax *node) {
    if (node->first && !node->first->next && !hf_syntax_is(node->parent, "class_pattern")) {
        assign(walker, node->first, HF_UNKNOWN, NULL); /* A capture in a `case`. */
        return HF_UNKNOWN;
    }
    const char *chain = NULL;
    HF_EACH_CHILD (name, node)
        chain = chain ? hf_use_member(walker, chain, name) : hf_use_name(walker, name);
    return chain;
}

static const char *visit_global(hf_walker *walker, const hf_syntax *node) {
    HF_EACH_CHILD (name, node)
        if (walker->frame.in_function) {
            hf_local *local = hf_bind(walker, name->text, hf_walker_text(walker, name));
            local->outlives_block = true;
            local->is_typed = true;
        }
    return HF_UNKNOWN;
}

static const char *visit_identifier(hf_walker *walker, const hf_syntax *node) {
    const hf_local *local = hf_local_named(walker, node->text);
    if (local && local->outlives_block)
        return hf_add_ref(walker, HF_REF_READ, node, node->text, NULL)->chain;
    return hf_use_name(walker, node);
}

static const char *visit_call(hf_walker *walker, const hf_syntax *node) {
    hf_str callee = hf_syntax_text(node->first);
    const hf_local *base = hf_local_named(walker, hf_str_of("super()"));
    if (base && hf_str_is(callee, "super"))
        return base->chain;
    if (hf_str_is(callee, "globals") || hf_str_is(callee, "exec"))
        walker->source->is_open = true;
    const hf_syntax *arguments = hf_syntax_field(node, "arguments");
    const hf_local *self = hf_local_named(walker, hf_str_of("self"));
    if (self && hf_self_type(self->chain) != HF_NO_SYMBOL &&
        (hf_str_is(callee, "setattr") || hf_str_starts(callee, "self.__dict__")))
        hf_defined(walker, hf_self_type(self->chain))->flags |= HF_SYMBOL_OPEN;
    if (!hf_syntax_is(arguments, "generator_expression"))
        return hf_visit_call(walker, node);
    hf_walk(walker, arguments);
    return hf_use_call(walker, node, hf_walk(walker, node->first), NULL);
}

static const char *visit_import(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *from = hf_syntax_field(node, "module_name");
    const char *module = hf_walker_text(walker, from);
    HF_EACH_CHILD (item, node) {
        if (item == from)
            continue;
        const hf_syntax *alias = hf_syntax_field(item, "alias");
        const char *name = hf_walker_text(walker, alias ? item->first : item);
        hf_import import = {.local = alias ? hf_walker_text(walker, alias) : name, .module = name};
        if (hf_syntax_is(item, "wildcard_import")) {
            import = (hf_import){.module = module, .flags = HF_IMPORT_ALL};
        } else if (from) {
            import.module = module;
            import.name = name;
        } else if (!alias && hf_contains(name, ".")) {
            /* `import a.b` loads a.b, and binds a. */
            hf_add_import(walker, item, (hf_import){.module = name});
            import.local = import.module = hf_walker_text(walker, item->first);
        }
        hf_add_import(walker, item, import);
    }
    return HF_UNKNOWN;
}

/* An annotation, which may be quoted or allow None. */
static const char *annotated_type(hf_walker *walker, const hf_syntax *node) {
    if (hf_syntax_is(node, "type"))
        return annotated_type(walker, node->first);
    if (hf_syntax_is(node, "binary_operator union_type")) {
        const char *left = annotated_type(walker, node->first);
        return hf_chain_merge(left, annotated_type(walker, hf_syntax_last(node)));
    }
    if (hf_syntax_is(node, "subscript") && node->first->next) {
        hf_syntax arguments = {.first = node->first->next};
        return hf_use_generic(walker, hf_walk(walker, node->first), &arguments);
    }
    if (!hf_syntax_is(node, "string"))
        return hf_walk_as(walker, node, HF_REF_TYPE);
    hf_str name = hf_syntax_unquoted(node);
    for (size_t i = 0; i < name.len; i++)
        if (!hf_is_word(name.ptr[i]))
            return HF_UNKNOWN;
    return name.len ? hf_add_ref(walker, HF_REF_TYPE, node, name, NULL)->chain : HF_UNKNOWN;
}

static const char *visit_type_alias(hf_walker *walker, const hf_syntax *node) {
    const hf_syntax *name = parameter_name(node);
    int symbol = hf_define(walker, HF_SYMBOL_TYPE, name, node);
    hf_frame outer = hf_open_symbol(walker, symbol);
    const char *value = hf_walk(walker, hf_syntax_last(node));
    hf_defined(walker, symbol)->value = value;
    hf_close(walker, outer);
    return HF_UNKNOWN;
}

static const hf_node_rule RULES[] = {
    {"identifier", visit_identifier},
    {"attribute", hf_visit_member, "object", "attribute"},
    {"call", visit_call, "function", "arguments"},
    {"subscript", hf_visit_element, "value"},
    {"parenthesized_expression await", hf_visit_inner},
    {"keyword_argument", hf_visit_only, "value"},
    {"none", hf_visit_null},
    {"string", hf_visit_literal, "str.!"},
    {"list dictionary set", hf_visit_literal, "list.!"},
    {"type", annotated_type},
    {"generic_type", hf_visit_generic},
    {"member_type", hf_visit_member},
    {"type_alias_statement", visit_type_alias},
    {"function_definition", visit_function},
    {"lambda", visit_lambda},
    {"class_definition", visit_class},
    {"decorator future_import_statement nonlocal_statement", hf_visit_nothing},
    {"assignment", visit_assignment},
    {"augmented_assignment", hf_visit_write, "left"},
    {"named_expression", visit_walrus},
    {"for_statement for_in_clause", visit_for},
    {"list_comprehension set_comprehension dictionary_comprehension generator_expression",
     visit_comprehension},
    {"as_pattern", visit_as},
    {"dotted_name", visit_dotted_name},
    {"global_statement", visit_global},
    {"return_statement", hf_visit_return},
    {"import_statement import_from_statement", visit_import},
    {0},
};

const hf_reader hf_python_reader = {.rules = RULES,
                                    .strings = "string",
                                    .collections = "python-collections",
                                    .wrappers = "python-wrappers",
                                    .is_dynamic = true};
