#include "usage/tally.h"

#include <string.h>

void hf_counter_add(hf_counter *counter, hf_str name) {
    hf_tally *tally = hf_map_get(&counter->by_name, name);
    if (!tally) {
        tally = HF_NEW(counter->arena, hf_tally, 1);
        tally->name = hf_str_copy(counter->arena, name);
        *hf_map_entry(counter->arena, &counter->by_name, (hf_str){tally->name, name.len}) = tally;
    }
    tally->count++;
}

static int most_frequent_first(const void *a, const void *b) {
    const hf_tally *first = a;
    const hf_tally *second = b;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return strcmp(first->name, second->name);
}

hf_tallies hf_counter_ranked(const hf_counter *counter) {
    hf_tallies tallies = {0};
    for (size_t i = 0; i < counter->by_name.capacity; i++)
        if (counter->by_name.slots[i].value)
            *HF_PUSH(counter->arena, &tallies) = *(hf_tally *)counter->by_name.slots[i].value;
    HF_SORT(&tallies, most_frequent_first);
    return tallies;
}

int64_t hf_tallies_sum(const hf_tallies *tallies) {
    int64_t sum = 0;
    for (size_t i = 0; i < tallies->count; i++)
        sum += tallies->items[i].count;
    return sum;
}
