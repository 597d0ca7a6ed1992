#include "usage/transcript.h"

#include "base/clock.h"
#include "base/id.h"
#include "base/json.h"
#include "base/text.h"

/* Far above any real request, and low enough that sums cannot overflow. */
#define MAX_TOKENS INT64_C(10000000000)

enum {
    MAX_NAME_BYTES = 200
};

bool hf_usage_line_is_likely(hf_str line) {
    return hf_str_find(line, "\"usage\"") != HF_NOT_FOUND;
}

static int64_t count_of(const hf_json *object, const char *key) {
    int64_t count = hf_json_int(object, key, 0);
    return count < 0 || count > MAX_TOKENS ? 0 : count;
}

static const char *name_of(hf_arena *arena, const hf_json *object, const char *key) {
    const char *name = hf_json_text(object, key);
    return hf_empty(name) ? NULL : hf_text_clip(arena, hf_str_of(name), MAX_NAME_BYTES);
}

static hf_tokens tokens_of(const hf_json *usage) {
    const hf_json *by_lifetime = hf_json_get(usage, "cache_creation");
    int64_t for_an_hour = count_of(by_lifetime, "ephemeral_1h_input_tokens");
    int64_t itemised = for_an_hour + count_of(by_lifetime, "ephemeral_5m_input_tokens");
    int64_t written = HF_MAX(count_of(usage, "cache_creation_input_tokens"), itemised);
    return (hf_tokens){
        .input = count_of(usage, "input_tokens"),
        .output = count_of(usage, "output_tokens"),
        .cache_read = count_of(usage, "cache_read_input_tokens"),
        .cache_write_5m = written - for_an_hour,
        .cache_write_1h = for_an_hour,
        .web_searches = count_of(hf_json_get(usage, "server_tool_use"), "web_search_requests"),
        .is_fast = hf_equal(hf_json_text(usage, "speed"), "fast"),
        .is_us_only = hf_equal(hf_json_text(usage, "inference_geo"), "us"),
    };
}

/* The client writes its own error messages as answers that used nothing. */
static void add_request(hf_arena *arena, hf_usage_line *line, uint64_t key, const char *model,
                        const hf_json *usage) {
    hf_tokens tokens = tokens_of(usage);
    if (hf_tokens_of_prompt(&tokens) + tokens.output + tokens.web_searches > 0)
        *HF_PUSH(arena, &line->requests) =
            (hf_model_request){(int64_t)key, hf_or(model, "unknown"), tokens};
}

static void add_requests(hf_arena *arena, hf_usage_line *line, const hf_json *record, hf_str text) {
    const hf_json *message = hf_json_get(record, "message");
    const hf_json *usage = hf_json_get(message, "usage");
    const char *id = hf_or(hf_json_text(message, "id"), hf_json_text(record, "uuid"));
    uint64_t key = hf_hash(hf_str_of(hf_json_text(record, "requestId")),
                           hf_hash(hf_empty(id) ? text : hf_str_of(id), 0));
    add_request(arena, line, key, name_of(arena, message, "model"), usage);
    /* An advisor is another model, and its tokens are not in the answer's own counts. */
    const hf_json *iterations = hf_json_get(usage, "iterations");
    for (size_t i = 0; i < hf_json_count(iterations); i++) {
        const hf_json *iteration = hf_json_at(iterations, i);
        if (hf_equal(hf_json_text(iteration, "type"), "advisor_message"))
            add_request(arena, line, hf_hash(hf_str_of("advisor"), key + i),
                        name_of(arena, iteration, "model"), iteration);
    }
}

static void add_calls(hf_arena *arena, hf_usage_line *line, const hf_json *content) {
    for (size_t i = 0; i < hf_json_count(content); i++) {
        const hf_json *block = hf_json_at(content, i);
        const char *id = hf_json_text(block, "id");
        const char *name = name_of(arena, block, "name");
        if (id && name && hf_equal(hf_json_text(block, "type"), "tool_use"))
            *HF_PUSH(arena, &line->calls) =
                (hf_model_call){(int64_t)hf_hash(hf_str_of(id), 0), name};
    }
}

bool hf_usage_line_parse(hf_arena *arena, hf_str text, hf_usage_line *line) {
    hf_err ignored;
    const hf_json *record = hf_json_parse(arena, text, &ignored);
    *line = (hf_usage_line){.session = name_of(arena, record, "sessionId"),
                            .cwd = hf_json_text(record, "cwd"),
                            .effort = name_of(arena, record, "effort"),
                            .agent = name_of(arena, record, "agentId"),
                            .agent_type = name_of(arena, record, "attributionAgent")};
    if (!line->agent && hf_json_bool(record, "isSidechain"))
        line->agent = "sidechain";
    hf_time_parse(hf_str_of(hf_json_text(record, "timestamp")), &line->at_ms);
    add_requests(arena, line, record, text);
    add_calls(arena, line, hf_json_get(hf_json_get(record, "message"), "content"));
    return record != NULL;
}
