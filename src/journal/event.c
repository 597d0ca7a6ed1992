#include "journal/event.h"

const hf_shell *hf_event_shell(hf_arena *arena, hf_event *event) {
    hf_tool *tool = &event->tool;
    if (tool->kind == HF_TOOL_SHELL && !tool->parsed)
        tool->parsed = hf_shell_parse(arena, hf_or(tool->command, ""), event->cwd);
    return tool->parsed;
}
