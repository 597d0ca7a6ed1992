/* fuzz_tasks.c: a TASKS.md, which is read, ticked and added to. */
#include "sandbox.h"

void fuzz(hf_arena *arena, hf_str input) {
    sandbox_write(arena, "TASKS.md", input);
    hf_json *tasks = hf_json_get(sandbox_run(arena, "task list", NULL), "tasks");
    if (hf_json_count(tasks) > 0) {
        hf_json *arguments = hf_json_object(arena);
        hf_json_set_text(arguments, "id", hf_json_text(hf_json_at(tasks, 0), "id"));
        sandbox_run(arena, "task done", hf_json_dump(arena, arguments));
    }
    sandbox_run(arena, "task add", "{\"title\": \"Rename the ledger\"}");
}
