#include "code/shell.h"

const hf_shell *hf_shell_parse(hf_arena *arena, const char *text, const char *cwd) {
    (void)text;
    (void)cwd;
    return HF_NEW(arena, hf_shell, 1);
}
