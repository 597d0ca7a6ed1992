#include "memory/topics.h"

#include "base/embedded.h"
#include "base/text.h"

typedef struct {
    const char *name;
    int weight;
} topic;

typedef struct {
    const topic *topic;
    int score;
} tally;

typedef HF_LIST(tally) tallies;

static void add_topic(hf_arena *arena, hf_topics *topics, topic named, hf_str keywords,
                      char separator) {
    topic *shared = HF_NEW(arena, topic, 1);
    *shared = named;
    for (hf_str keyword; hf_str_next(&keywords, separator, &keyword);)
        if (hf_str_trim(keyword).len > 0)
            *hf_map_entry(arena, &topics->keywords, hf_str_trim(keyword)) = shared;
}

hf_topics hf_topics_load(hf_arena *arena, const hf_config *config) {
    hf_topics topics = {0};
    hf_settings settings = hf_config_section(config, "topics");
    hf_strings configured = {0};
    for (size_t i = 0; i < settings.count; i++)
        hf_strings_add(arena, &configured, settings.items[i].name + sizeof "topics");
    hf_str rest = hf_embedded_get("packs/memory/topics.txt");
    for (hf_str line, name; hf_str_next_line(&rest, &line);) {
        if (hf_str_starts(line, "#") || !hf_str_next(&line, ':', &name))
            continue;
        topic built_in = {hf_str_copy(arena, name), 1};
        if (!hf_strings_contain(&configured, built_in.name))
            add_topic(arena, &topics, built_in, line, ' ');
    }
    for (size_t i = 0; i < settings.count; i++)
        add_topic(arena, &topics, (topic){configured.items[i], 2},
                  hf_str_of(hf_text_fold(arena, hf_str_of(settings.items[i].value))), ',');
    return topics;
}

static const topic *look_up(const hf_topics *topics, hf_str word) {
    static const char ENDINGS[][4] = {"", "s", "ed", "d", "ing"};
    for (size_t i = 0; i < HF_COUNT(ENDINGS); i++) {
        if (!hf_str_ends(word, ENDINGS[i]))
            continue;
        hf_str stem = hf_str_slice(word, 0, word.len - hf_str_of(ENDINGS[i]).len);
        const topic *found = i == 0 || stem.len > 2 ? hf_map_get(&topics->keywords, stem) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

static void count(hf_arena *arena, tallies *counts, const topic *found) {
    if (!found)
        return;
    size_t at = 0;
    while (at < counts->count && counts->items[at].topic != found)
        at++;
    if (at == counts->count)
        *HF_PUSH(arena, counts) = (tally){found, 0};
    counts->items[at].score += found->weight;
}

const char *hf_topics_choose(hf_arena *arena, const hf_topics *topics, const char *text) {
    hf_str folded = hf_str_of(hf_text_fold(arena, hf_str_of(text)));
    tallies counts = {0};
    size_t previous = HF_NOT_FOUND;
    for (size_t start = 0, end; start < folded.len; start = end + 1) {
        for (end = start; end < folded.len && hf_is_word(folded.ptr[end]);)
            end++;
        if (end == start)
            continue;
        count(arena, &counts, look_up(topics, hf_str_slice(folded, start, end)));
        if (previous != HF_NOT_FOUND)
            count(arena, &counts, look_up(topics, hf_str_slice(folded, previous, end)));
        previous = start;
    }
    const tally *best = NULL;
    for (size_t i = 0; i < counts.count; i++)
        if (!best || counts.items[i].score > best->score)
            best = &counts.items[i];
    return best ? best->topic->name : HF_DEFAULT_TOPIC;
}
