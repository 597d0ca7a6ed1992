/* fuzz_hook.c: a host's name on the first line, then one payload a line. */
#include "sandbox.h"

void fuzz(hf_arena *arena, hf_str input) {
    hf_err err;
    const hf_host *host = hf_host_find(arena, sandbox_take_line(arena, &input), &err);
    for (hf_str line; host && hf_str_next_line(&input, &line);) {
        hf_json *payload = hf_json_parse(arena, line, &err);
        if (hf_json_is_object(payload))
            sandbox_hook(host, payload);
    }
}
