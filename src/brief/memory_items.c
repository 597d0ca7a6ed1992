#include "brief/item.h"

void hf_brief_add_memories(hf_brief *brief) {
    (void)brief;
}
