#include "hosts/host.h"

static const hf_host *const HOSTS[] = {
    &hf_claude_code, &hf_codex, &hf_gemini, &hf_copilot, &hf_cursor, &hf_opencode, &hf_openclaw,
};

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
