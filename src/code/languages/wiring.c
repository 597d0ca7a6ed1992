#include "code/languages/wiring.h"

#include "code/words.h"

#include <string.h>

enum {
    MAX_LITERAL_BYTES = 120
};

static bool is_literal(const hf_walker *walker, const hf_syntax *node) {
    return hf_syntax_is(node, walker->reader->strings) && node->text.len <= MAX_LITERAL_BYTES &&
           !hf_syntax_child(node, "interpolation template_substitution");
}

/* A string, or a constant such as Events.PAID, which goes by its last name. Empty for neither. */
static hf_str topic_of(const hf_walker *walker, const hf_syntax *node) {
    if (!node || node->text.len > MAX_LITERAL_BYTES)
        return hf_str_of(NULL);
    if (is_literal(walker, node)) {
        hf_str topic = hf_syntax_unquoted(node);
        return hf_str_find(topic, " ") == HF_NOT_FOUND ? topic : hf_str_of(NULL);
    }
    size_t start = node->text.len;
    while (start > 0 && hf_is_word(node->text.ptr[start - 1]))
        start--;
    hf_str name = hf_str_from(node->text, start);
    bool is_name =
        start == 0 || node->text.ptr[start - 1] == '.' || node->text.ptr[start - 1] == ':';
    return is_name && name.len > 2 && hf_variable_kind(name) == HF_SYMBOL_CONSTANT
               ? name
               : hf_str_of(NULL);
}

static hf_str receiver_of(const hf_syntax *call, const char *name, const hf_syntax *arguments) {
    size_t length = (size_t)(arguments->text.ptr - call->text.ptr);
    size_t end = length > strlen(name) ? length - strlen(name) - 1 : 0;
    size_t start = end;
    if (start > 1 && call->text.ptr[start - 1] == ')' && call->text.ptr[start - 2] == '(')
        start -= 2;
    while (start > 0 && hf_is_word(call->text.ptr[start - 1]))
        start--;
    return hf_str_slice(call->text, start, end);
}

static int define_route(hf_walker *walker, hf_str method, const char *prefix, hf_str path,
                        const hf_syntax *node) {
    hf_buf name = {.arena = walker->scratch};
    for (size_t i = 0; i < method.len; i++)
        hf_buf_putc(&name, (char)(hf_is_letter(method.ptr[i]) ? method.ptr[i] & ~' ' : '_'));
    hf_buf_puts(&name, hf_starts(prefix, "/") || hf_empty(prefix) ? " " : " /");
    hf_buf_puts(&name, hf_or(prefix, ""));
    if (hf_ends(prefix, "/"))
        hf_buf_truncate(&name, name.len - 1);
    if (!hf_str_starts(path, "/") && (path.len > 0 || name.ptr[name.len - 1] == ' '))
        hf_buf_putc(&name, '/');
    hf_buf_add(&name, path);
    return hf_define_named(walker, HF_SYMBOL_ROUTE, hf_buf_str(&name), node, node);
}

/* The path in `app.route("/users").get(...).post(...)`. */
static const hf_syntax *chained_path(const hf_syntax *call) {
    while (hf_syntax_is(call, "call_expression")) {
        const hf_syntax *callee = hf_syntax_field(call, "function");
        if (hf_str_is(hf_syntax_text(hf_syntax_field(callee, "property")), "route"))
            return hf_syntax_first(hf_syntax_field(call, "arguments"));
        call = hf_syntax_field(callee, "object");
    }
    return NULL;
}

static int wire_route(hf_walker *walker, const hf_syntax *call, const char *name,
                      const hf_syntax *arguments) {
    bool has_path = is_literal(walker, arguments->first);
    const hf_syntax *path = has_path ? arguments->first : chained_path(call);
    if (!is_literal(walker, path) || !hf_str_starts(hf_syntax_unquoted(path), "/") ||
        !hf_code_word("http-methods", hf_str_of(name)) ||
        hf_syntax_is(hf_syntax_last(arguments), "object string template_string"))
        return HF_NO_SYMBOL;
    hf_str receiver = receiver_of(call, name, arguments);
    bool is_awaited = hf_syntax_is(call->parent, "await_expression return_statement "
                                                 "variable_declarator arrow_function");
    if (is_awaited ||
        (has_path && (receiver.len == 0 || hf_code_word_within("http-clients", receiver))))
        return HF_NO_SYMBOL;
    return define_route(walker, hf_str_of(name), NULL, hf_syntax_unquoted(path),
                        has_path ? call : arguments);
}

static void wire_setting(hf_walker *walker, const hf_syntax *at, hf_str key) {
    for (size_t i = 0; i < key.len; i++)
        if (!hf_is_word(key.ptr[i]) && key.ptr[i] != '.' && key.ptr[i] != '-')
            return;
    if (key.len > 0)
        hf_add_ref(walker, HF_REF_SETTING, at, key, NULL);
}

/* Publishes `new OrderPaid(...)` under its type, and `new CustomEvent("paid")` under its name. */
static void wire_event_object(hf_walker *walker, const char *name, const hf_syntax *event) {
    const hf_syntax *topic = hf_syntax_field(event, "type");
    if (hf_equal(name, "dispatchEvent"))
        topic = hf_syntax_first(hf_syntax_field(event, "arguments"));
    else if (!hf_code_word("publish-by-type", hf_str_of(name)))
        return;
    if (is_literal(walker, topic) || hf_syntax_is(topic, "type_identifier"))
        hf_add_ref(walker, HF_REF_PUBLISH, topic, hf_syntax_unquoted(topic), NULL);
}

int hf_wire_call(hf_walker *walker, const hf_syntax *call, const char *name,
                 const hf_syntax *arguments) {
    const hf_syntax *first = hf_syntax_first(arguments);
    if (!first || hf_syntax_is(call->parent, "decorator"))
        return HF_NO_SYMBOL;
    if (walker->reader == &hf_javascript_reader) {
        int route = wire_route(walker, call, name, arguments);
        if (route != HF_NO_SYMBOL)
            return route;
    }
    if (hf_syntax_is(first, "new_expression object_creation_expression"))
        wire_event_object(walker, name, first);
    hf_str topic = topic_of(walker, first);
    if (topic.len == 0)
        return HF_NO_SYMBOL;
    hf_str verb = hf_str_of(name);
    if (first->next && hf_code_word("subscribe", verb))
        return hf_define_named(walker, HF_SYMBOL_LISTENER, topic, first, call);
    hf_str receiver = receiver_of(call, name, arguments);
    if (hf_code_word("publish", verb) ||
        (hf_code_word("publish-if-broker", verb) && hf_code_word_within("brokers", receiver)))
        hf_add_ref(walker, HF_REF_PUBLISH, first, topic, NULL);
    else if (is_literal(walker, first) && hf_code_word("setting-calls", verb) &&
             hf_code_word_within("setting-holders", receiver))
        wire_setting(walker, first, topic);
    return HF_NO_SYMBOL;
}

void hf_wire_subscript(hf_walker *walker, const hf_syntax *collection) {
    if (!collection || !is_literal(walker, collection->next))
        return;
    if (hf_str_ends(collection->text, "]") || collection->text.len > MAX_LITERAL_BYTES ||
        !hf_code_word_within("setting-holders", collection->text))
        return;
    hf_buf key = {.arena = walker->scratch};
    const hf_syntax *at = collection;
    for (; at->parent && at == at->parent->first && is_literal(walker, at->next) &&
           hf_str_ends(at->parent->text, "]");
         at = at->parent)
        hf_buf_printf(&key, "%s%.*s", key.len ? "." : "", HF_STR_ARG(hf_syntax_unquoted(at->next)));
    wire_setting(walker, collection->next, hf_buf_str(&key));
}

/* The value of the argument that has one of `names`, or else the first if it is unnamed and
 * `takes_first`. */
static const hf_syntax *argument_of(const hf_syntax *arguments, const char *names,
                                    bool takes_first) {
    HF_EACH_CHILD (argument, arguments) {
        if (!hf_syntax_is(argument, "keyword_argument element_value_pair")) {
            if (takes_first)
                return argument;
        } else if (hf_str_among(hf_syntax_text(argument->first), names)) {
            return hf_syntax_field(argument, "value");
        }
    }
    return NULL;
}

static bool is_list(const hf_syntax *node) {
    return hf_syntax_is(node, "list tuple set element_value_array_initializer");
}

#define EACH_VALUE(item, of)                                                                       \
    for (const hf_syntax *item = is_list(of) ? (of)->first : (of); item;                           \
         item = is_list(of) ? item->next : NULL)

static void note_prefix(hf_walker *walker, hf_str router, const hf_syntax *prefix) {
    if (is_list(prefix))
        prefix = prefix->first;
    if (is_literal(walker, prefix))
        *hf_map_entry(walker->scratch, &walker->route_prefixes, router) =
            hf_str_copy(walker->scratch, hf_syntax_unquoted(prefix));
}

void hf_wire_router(hf_walker *walker, hf_str router, const hf_syntax *arguments) {
    note_prefix(walker, router, argument_of(arguments, "prefix url_prefix", false));
}

static void tie_to_handler(hf_walker *walker, int declared, int handler, const hf_syntax *at) {
    hf_symbol *symbol = hf_defined(walker, declared);
    symbol->flags |= HF_SYMBOL_IMPLICIT;
    symbol->parent = hf_defined(walker, handler)->parent;
    symbol->qualified = symbol->name;
    hf_str name = hf_str_of(hf_defined(walker, handler)->name);
    hf_add_ref(walker, HF_REF_HANDLE, at, name, hf_chain_of(walker, handler))->enclosing = declared;
}

static void wire_routes(hf_walker *walker, int handler, const hf_decorator *decorator,
                        hf_str router, hf_str usual_method) {
    const char *prefix = hf_map_get(&walker->route_prefixes, router);
    const hf_syntax *paths = argument_of(decorator->arguments, "value path rule", true);
    const hf_syntax *methods = argument_of(decorator->arguments, "method methods", false);
    const hf_syntax *path = is_list(paths) ? paths->first : paths;
    do {
        const hf_syntax *method = is_list(methods) ? methods->first : methods;
        while (!path || is_literal(walker, path)) {
            hf_str verb = method ? topic_of(walker, method) : usual_method;
            int route = define_route(walker, verb.len ? verb : hf_str_of("any"), prefix,
                                     hf_syntax_unquoted(path), decorator->node);
            tie_to_handler(walker, route, handler, decorator->node);
            method = method && is_list(methods) ? method->next : NULL;
            if (!method)
                break;
        }
        path = path && is_list(paths) ? path->next : NULL;
    } while (path);
}

static void wire_listener(hf_walker *walker, int handler, const hf_syntax *at, hf_str topic) {
    if (topic.len > 0)
        tie_to_handler(walker, hf_define_named(walker, HF_SYMBOL_LISTENER, topic, at, at), handler,
                       at);
}

static void wire_mapping(hf_walker *walker, int symbol, const hf_decorator *decorator) {
    const hf_symbol *target = hf_defined(walker, symbol);
    if (hf_symbol_is_type(target)) {
        note_prefix(walker, hf_str_of(target->qualified),
                    argument_of(decorator->arguments, "value path", true));
        return;
    }
    hf_str method = hf_str_slice(decorator->name, 0, decorator->name.len - strlen("Mapping"));
    if (target->parent != HF_NO_SYMBOL)
        wire_routes(walker, symbol, decorator,
                    hf_str_of(hf_defined(walker, target->parent)->qualified),
                    hf_str_is(method, "Request") ? hf_str_of("any") : method);
}

void hf_wire_decorator(hf_walker *walker, int symbol, hf_decorator decorator) {
    const hf_syntax *first =
        argument_of(decorator.arguments, "value path rule topics topic queues destination", true);
    hf_str text = is_literal(walker, first) ? hf_syntax_unquoted(first) : hf_str_of("?");
    bool is_route = decorator.receiver.len > 0 && (text.len == 0 || text.ptr[0] == '/');
    if (hf_str_among(decorator.name, "RequestMapping GetMapping PostMapping PutMapping "
                                     "PatchMapping DeleteMapping")) {
        wire_mapping(walker, symbol, &decorator);
    } else if (is_route && hf_code_word("http-methods", decorator.name)) {
        wire_routes(walker, symbol, &decorator, decorator.receiver, decorator.name);
    } else if (is_route && hf_code_word("any-method-routes", decorator.name)) {
        wire_routes(walker, symbol, &decorator, decorator.receiver, hf_str_of("get"));
    } else if (hf_str_is(decorator.name, "Value") && hf_str_starts(text, "${")) {
        wire_setting(walker, first, hf_str_slice(text, 2, strcspn(text.ptr, ":}\"")));
    } else if (!first && hf_code_word("listen-by-type", decorator.name)) {
        const hf_syntax *method = decorator.node->parent->parent;
        const hf_syntax *event = hf_syntax_first(hf_syntax_field(method, "parameters"));
        wire_listener(walker, symbol, decorator.node,
                      hf_syntax_text(hf_syntax_field(event, "type")));
    } else if (first && hf_code_word("subscribe", decorator.name)) {
        EACH_VALUE (topic, first)
            wire_listener(walker, symbol, decorator.node, topic_of(walker, topic));
    }
}
