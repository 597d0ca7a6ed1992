/* fuzz_prompt.c: a prompt, from which rules, memories and tasks are learned, and then the brief. */
#include "sandbox.h"

void fuzz(hf_arena *arena, hf_str input) {
    hf_json *prompt = sandbox_payload(arena, "UserPromptSubmit");
    hf_json_set_text(prompt, "prompt", input.ptr);
    sandbox_hook(&hf_claude_code, prompt);
    hf_json *start = sandbox_payload(arena, "SessionStart");
    hf_json_set_text(start, "source", "compact");
    sandbox_hook(&hf_claude_code, start);
}
