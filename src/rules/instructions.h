/* instructions.h: the rules that a file such as CLAUDE.md or AGENTS.md states. Pure. */
#pragma once

#include "rules/rule.h"

/* Without origin. Code blocks, quotations, comments and suspect paragraphs give none. */
hf_rules hf_instructions_read(hf_arena *arena, hf_str markdown);
