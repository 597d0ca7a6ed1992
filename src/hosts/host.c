#include "hosts/host.h"

#include "base/text.h"

static const hf_host *const HOSTS[] = {&hf_claude_code};

const hf_host *hf_host_find(hf_arena *arena, const char *name, hf_err *err) {
    hf_strings names = {0};
    for (size_t i = 0; i < HF_COUNT(HOSTS); i++) {
        if (!name || hf_equal(name, HOSTS[i]->name))
            return HOSTS[i];
        hf_strings_add(arena, &names, HOSTS[i]->name);
    }
    hf_fail(err, HF_ERR_USAGE, "unknown host '%s'; use one of: %s", name,
            hf_strings_join(arena, &names, ", "));
    return NULL;
}

const char *hf_answer_reasons(const hf_hook *hook, hf_verdict mildest, hf_verdict strictest) {
    hf_arena *arena = &hook->req->arena;
    hf_strings reasons = {0};
    for (hf_verdict verdict = strictest; verdict >= mildest && verdict > HF_VERDICT_PASS; verdict--)
        for (size_t i = 0; i < hook->answer.objections.count; i++)
            if (hook->answer.objections.items[i].verdict == verdict)
                hf_strings_add_unique(arena, &reasons, hook->answer.objections.items[i].reason);
    const char *text = hf_text_printable(arena, hf_str_of(hf_strings_join(arena, &reasons, "\n")));
    return hf_text_clip(arena, hf_str_of(text), hook->max_context_chars);
}

const char *hf_answer_context(const hf_hook *hook) {
    hf_arena *arena = &hook->req->arena;
    const char *warnings = hf_answer_reasons(hook, HF_VERDICT_WARN, HF_VERDICT_WARN);
    hf_str context = hf_buf_str(&hook->answer.context);
    if (hf_empty(warnings))
        return context.ptr;
    if (context.len == 0 || hf_str_of(warnings).len + 1 + context.len > hook->max_context_chars)
        return warnings;
    return hf_format(arena, "%s\n%s", warnings, context.ptr);
}
