#include "brief/item.h"

void hf_brief_add_tasks(hf_brief *brief) {
    (void)brief;
}
