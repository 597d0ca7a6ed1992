#include "tasks/likeness.h"

#include "base/text.h"
#include "memory/claim/vocabulary.h"

enum {
    MAX_WORDS = 64,
    SHORTEST_TYPO_BYTES = 5,
    IDEOGRAPH_BYTES = 3
};

/* Changing a word says more than adding one: "login page" is not "signup page". */
static const double LEAST_WITH_CHANGED_WORDS = 0.75;
static const double LEAST_WITH_ADDED_WORDS = 0.6;

/* Chinese and Japanese have no spaces, so each character counts as a word. */
static bool starts_with_ideograph(hf_str word) {
    return word.len >= IDEOGRAPH_BYTES && (unsigned char)word.ptr[0] >= 0xE3 &&
           (unsigned char)word.ptr[0] <= 0xE9;
}

hf_gist hf_gist_of(const hf_task_words *words, const char *title) {
    hf_gist gist = {0};
    hf_str rest = hf_words_normalise(words->arena, hf_str_of(title));
    for (hf_str word; gist.count < MAX_WORDS && hf_str_next(&rest, ' ', &word);) {
        for (; starts_with_ideograph(word) && gist.count < MAX_WORDS - 1;
             word = hf_str_from(word, IDEOGRAPH_BYTES))
            *HF_PUSH(words->arena, &gist) = hf_str_slice(word, 0, IDEOGRAPH_BYTES);
        /* The letter of "plan A" is no article. */
        bool is_label = word.len == 1 && rest.len == 0;
        if (word.len == 0 || (hf_words_exact(words, word) & HF_WORD_STOP && !is_label))
            continue;
        const hf_str *usual = gist.count == 0 ? hf_map_get(&words->synonyms, word) : NULL;
        if (usual)
            word = *usual;
        *HF_PUSH(words->arena, &gist) =
            hf_is_letter(word.ptr[word.len - 1]) ? hf_uninflect(words->arena, word) : word;
    }
    return gist;
}

static bool has_digit(hf_str word) {
    for (size_t i = 0; i < word.len; i++)
        if (hf_is_digit(word.ptr[i]))
            return true;
    return false;
}

static bool are_alike(hf_str a, hf_str b) {
    if (hf_str_equal(a, b))
        return true;
    return HF_MAX(a.len, b.len) >= SHORTEST_TYPO_BYTES && a.ptr[0] == b.ptr[0] && !has_digit(a) &&
           !has_digit(b) && hf_text_distance(a, b) == 1;
}

static bool has_other_number(const hf_gist *gist, const bool *is_shared) {
    for (size_t i = 0; i < gist->count; i++)
        if (!is_shared[i] && has_digit(gist->items[i]))
            return true;
    return false;
}

double hf_gist_rewording(const hf_gist *a, const hf_gist *b) {
    bool shared_in_a[MAX_WORDS] = {false};
    bool shared_in_b[MAX_WORDS] = {false};
    size_t shared = 0;
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count && !shared_in_a[i]; j++) {
            if (!shared_in_b[j] && are_alike(a->items[i], b->items[j])) {
                shared_in_a[i] = shared_in_b[j] = true;
                shared++;
            }
        }
    }
    if (shared == 0 || (has_other_number(a, shared_in_a) && has_other_number(b, shared_in_b)))
        return 0;
    double share = 2.0 * (double)shared / (double)(a->count + b->count);
    bool only_adds = shared == HF_MIN(a->count, b->count);
    return share >= (only_adds ? LEAST_WITH_ADDED_WORDS : LEAST_WITH_CHANGED_WORDS) ? share : 0;
}

bool hf_gist_same(const hf_gist *a, const hf_gist *b) {
    if (a->count < b->count)
        return hf_gist_same(b, a);
    size_t extra = a->count - b->count;
    if (b->count == 0 || extra > 1 || (extra == 1 && !hf_str_among(a->items[0], "add fix")))
        return false;
    for (size_t i = 0; i < b->count; i++)
        if (!hf_str_equal(a->items[i + extra], b->items[i]))
            return false;
    return true;
}
