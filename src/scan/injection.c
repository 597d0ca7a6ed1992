#include "scan/injection.h"

hf_strings hf_injection_signs(hf_arena *arena, hf_str text) {
    (void)arena;
    (void)text;
    return (hf_strings){0};
}
