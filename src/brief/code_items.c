#include "brief/item.h"

void hf_brief_add_code_changes(hf_brief *brief) {
    (void)brief;
}
