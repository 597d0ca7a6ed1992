#include "mcp/peers/peer.h"

#include "base/embedded.h"

static const hf_json *definitions_of(const hf_mcp_profile *profile, hf_arena *arena) {
    hf_err ignored;
    const char *name = hf_format(arena, "packs/profiles/%s.json", profile->name);
    return hf_json_parse(arena, hf_embedded_get(name), &ignored);
}

void hf_peer_list_tools(const hf_mcp_profile *profile, hf_arena *arena, hf_json *tools) {
    const hf_json *definitions = definitions_of(profile, arena);
    for (size_t i = 0; i < hf_json_count(definitions); i++)
        hf_json_push(tools, hf_json_at(definitions, i));
}

static bool has_type(const hf_json *value, const char *type) {
    const char *actual = json_type_to_name(json_object_get_type(value));
    return hf_equal(type, hf_equal(actual, "int") ? "integer" : actual);
}

static hf_status check_value(hf_arena *arena, const hf_json *schema, hf_json *value,
                             const char *name, hf_err *err);

static hf_status check_members(hf_arena *arena, const hf_json *schema, hf_json *object,
                               hf_err *err) {
    hf_strings required = hf_json_strings(arena, schema, "required");
    for (size_t i = 0; i < required.count; i++)
        if (!hf_json_get(object, required.items[i]))
            return hf_fail(err, HF_ERR_USAGE, "'%s' is missing", required.items[i]);
    bool is_closed = hf_json_get(schema, "additionalProperties") != NULL;
    json_object_object_foreach(object, name, value) {
        const hf_json *member = hf_json_get(hf_json_get(schema, "properties"), name);
        if (!member && is_closed)
            return hf_fail(err, HF_ERR_USAGE, "there is no argument '%.80s'", name);
        if (member && value)
            HF_CHECK(check_value(arena, member, value, name, err));
    }
    return HF_OK;
}

/* As much of JSON Schema as the packs use. */
static hf_status check_value(hf_arena *arena, const hf_json *schema, hf_json *value,
                             const char *name, hf_err *err) {
    const char *type = hf_json_text(schema, "type");
    hf_json *choices = hf_json_get(schema, "enum");
    if (!has_type(value, type))
        return hf_fail(err, HF_ERR_USAGE, "'%s' must be of the type %s", name, type);
    if (choices && !hf_json_has_text(choices, hf_json_as_text(value)))
        return hf_fail(err, HF_ERR_USAGE, "'%s' must be one of %s", name,
                       hf_json_dump(arena, choices));
    int64_t least = hf_json_int(schema, "minimum", 0);
    int64_t most = hf_json_int(schema, "maximum", INT32_MAX);
    if (hf_equal(type, "integer") &&
        (json_object_get_int64(value) < least || json_object_get_int64(value) > most))
        return hf_fail(err, HF_ERR_USAGE, "'%s' must be from %lld to %lld", name, (long long)least,
                       (long long)most);
    for (size_t i = 0; i < hf_json_count(value); i++)
        HF_CHECK(check_value(arena, hf_json_get(schema, "items"), hf_json_at(value, i),
                             hf_format(arena, "%s[%zu]", name, i), err));
    return hf_json_is_object(value) ? check_members(arena, schema, value, err) : HF_OK;
}

hf_status hf_peer_resolve(const hf_mcp_profile *profile, hf_arena *arena, const char *tool,
                          hf_json *args, const hf_op **op, hf_err *err) {
    *op = profile->peer_tools;
    while ((*op)->name && !hf_equal((*op)->name, tool))
        ++*op;
    const hf_json *definitions = definitions_of(profile, arena);
    for (size_t i = 0; (*op)->name && i < hf_json_count(definitions); i++)
        if (hf_equal(hf_json_text(hf_json_at(definitions, i), "name"), tool))
            return check_members(arena, hf_json_get(hf_json_at(definitions, i), "inputSchema"),
                                 args, err);
    return hf_fail(err, HF_ERR_NOT_FOUND, "unknown tool '%.80s'; tools/list names the tools", tool);
}

hf_status hf_peer_run(hf_call *call, const char *operation, const char *const *pairs,
                      hf_json **result) {
    hf_call inner = {.req = call->req,
                     .front = call->front,
                     .wants_json = true,
                     .args = hf_json_object(&call->req->arena)};
    for (; pairs && pairs[0]; pairs += 2)
        if (pairs[1])
            hf_json_set_text(inner.args, pairs[0], pairs[1]);
    hf_status status = hf_op_run(hf_op_find(operation), &inner);
    *result = inner.result;
    return status;
}

void hf_peer_copy(hf_json *to, const char *name, const hf_json *from, const char *key) {
    hf_json_set(to, name, hf_json_get(from, key));
}
