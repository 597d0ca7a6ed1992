/* fuzz_config.c: a config file, as the user's and as the repository's, and a call judged by it. */
#include "sandbox.h"

void fuzz(hf_arena *arena, hf_str input) {
    sandbox_write(arena, "../home/.config/holdfast/config.ini", input);
    sandbox_write(arena, ".holdfast/config.ini", input);
    sandbox_run(arena, "config", NULL);
    hf_json *payload = sandbox_payload(arena, "PreToolUse");
    hf_json_set_text(payload, "tool_name", "Bash");
    hf_json_set_text(hf_json_set_object(payload, "tool_input"), "command", "cat pay.py > .env");
    sandbox_hook(&hf_claude_code, payload);
}
