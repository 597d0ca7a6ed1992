#include "brief/item.h"

void hf_brief_add_rules(hf_brief *brief) {
    (void)brief;
}
