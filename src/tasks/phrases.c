#include "tasks/phrases.h"

#include "base/embedded.h"
#include "tasks/words.h"

#include <assert.h>

hf_phrases hf_phrases_load(hf_arena *arena) {
    hf_phrases phrases = {.arena = arena};
    hf_str rest = hf_embedded_get("packs/tasks/phrases.txt");
    for (hf_str name, source; hf_pack_next(&rest, &name, &source);)
        *HF_PUSH(arena, &phrases.lines) = (hf_phrase){name, source};
    return phrases;
}

static hf_phrase *named(const hf_phrases *phrases, hf_str name) {
    for (size_t i = 0; i < phrases->lines.count; i++)
        if (hf_str_equal(phrases->lines.items[i].name, name))
            return &phrases->lines.items[i];
    return NULL;
}

static void expand(const hf_phrases *phrases, hf_str source, hf_buf *pattern) {
    for (size_t open; (open = hf_str_find(source, "<")) != HF_NOT_FOUND;) {
        hf_str after = hf_str_from(source, open + 1);
        const hf_phrase *part = named(phrases, hf_str_slice(after, 0, hf_str_find(after, ">")));
        hf_buf_add(pattern, hf_str_slice(source, 0, part ? open : open + 1));
        if (part)
            expand(phrases, part->source, pattern);
        source = hf_str_from(after, part ? part->name.len + 1 : 0);
    }
    hf_buf_add(pattern, source);
}

hf_regex *hf_phrase_regex(const hf_phrases *phrases, hf_phrase *phrase) {
    if (!phrase->compiled) {
        hf_buf pattern = {.arena = phrases->arena};
        expand(phrases, phrase->source, &pattern);
        phrase->compiled =
            hf_regex_builtin(phrases->arena, hf_buf_text(&pattern), HF_REGEX_NOCASE | HF_REGEX_UTF);
    }
    return phrase->compiled;
}

bool hf_phrases_find(const hf_phrases *phrases, const char *name, hf_str text,
                     hf_regex_match *match) {
    hf_phrase *phrase = named(phrases, hf_str_of(name));
    assert(phrase && "unknown name in packs/tasks/phrases.txt");
    return hf_regex_find(hf_phrase_regex(phrases, phrase), text, 0, match) == HF_REGEX_HIT;
}

hf_str hf_match_capture(const hf_regex_match *match) {
    for (size_t i = 1; i < HF_REGEX_MAX_GROUPS; i++)
        if (match->groups[i].ptr)
            return match->groups[i];
    return (hf_str){0};
}
