/* fuzz_team.c: a teammate's file, picked up as a memory and as a rule. */
#include "sandbox.h"

void fuzz(hf_arena *arena, hf_str input) {
    sandbox_write(arena, ".holdfast/memories/note.md", input);
    sandbox_write(arena, ".holdfast/rules/limit.md", input);
    sandbox_run(arena, "rule list", NULL);
    sandbox_hook(&hf_claude_code, sandbox_payload(arena, "SessionStart"));
}
