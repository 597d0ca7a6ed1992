#include "memory/claim/vocabulary.h"

#include "base/embedded.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* In the order of hf_role. */
static const char ROLE_NAMES[] =
    "article pronoun filler copula past auxiliary have must may forbidden optional not ended now "
    "also hedge instead because condition relative and for with by to from at changed replaced use "
    "need place role performs additive verb action attribute weak minor setting word quality";

static bool is_vowel(char c) {
    return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u';
}

static bool has_vowel(const char *word, size_t len) {
    for (size_t i = 0; i < len; i++)
        if (is_vowel(word[i]) || (i > 0 && word[i] == 'y'))
            return true;
    return false;
}

/* "us" of "used" and "not" of "noted" have lost an e; "own" and "fix" have not. */
static bool lost_an_e(const char *word, size_t len) {
    if (len == 2)
        return !is_vowel(word[1]);
    return len == 3 && !is_vowel(word[0]) && is_vowel(word[1]) && !strchr("aeiouwxy", word[2]);
}

/* Shortens `word` in place, and returns its new length. */
static size_t strip_ending(char *word, size_t len) {
    hf_str text = {word, len};
    if (len > 4 && (hf_str_ends(text, "ies") || hf_str_ends(text, "ied"))) {
        word[len - 3] = 'y';
        return len - 2;
    }
    if (len > 2 && word[len - 1] == 's' && !strchr("su", word[len - 2]))
        text.len = --len;
    size_t ending = hf_str_ends(text, "ing")                               ? 3
                    : hf_str_ends(text, "ed") && !hf_str_ends(text, "eed") ? 2
                                                                           : 0;
    if (ending && len >= ending + 2 && has_vowel(word, len - ending)) {
        len -= ending;
        if (lost_an_e(word, len))
            word[len++] = 'e';
    }
    if (len > 3 && word[len - 1] == 'e' && (len > 4 || !lost_an_e(word, 3)))
        len--;
    return len > 3 && word[len - 1] == word[len - 2] && hf_is_letter(word[len - 1]) ? len - 1 : len;
}

hf_str hf_uninflect(hf_arena *arena, hf_str phrase) {
    char *out = HF_NEW(arena, char, phrase.len + 1);
    size_t len = 0;
    for (hf_str word; hf_str_next(&phrase, '_', &word);) {
        if (len > 0)
            out[len++] = '_';
        memcpy(out + len, word.ptr, word.len);
        len += strip_ending(out + len, word.len);
    }
    return (hf_str){out, len};
}

static hf_role role_named(hf_str name) {
    hf_str rest = hf_str_of(ROLE_NAMES);
    int role = 0;
    for (hf_str known; hf_str_next(&rest, ' ', &known) && !hf_str_equal(known, name);)
        role++;
    assert(role <= HF_ROLE_QUALITY);
    return (hf_role)role;
}

static void add_entries(hf_vocabulary *vocabulary, hf_str entries, hf_sense common) {
    hf_arena *arena = vocabulary->arena;
    bool inflects = common.role >= HF_ROLE_USE && common.role != HF_ROLE_VALUE;
    for (hf_str entry, word; hf_str_next(&entries, ' ', &entry);) {
        hf_sense *sense = HF_NEW(arena, hf_sense, 1);
        *sense = common;
        while (hf_str_next(&entry, '/', &word)) {
            if (hf_str_starts(word, "!")) {
                hf_sense *opposite = HF_NEW(arena, hf_sense, 1);
                *opposite = *sense;
                opposite->is_opposite = true;
                sense = opposite;
                word = hf_str_from(word, 1);
            }
            hf_str stem = inflects ? hf_uninflect(arena, word) : word;
            if (!sense->key.ptr)
                sense->key = stem;
            /* "hosted" is listed apart from "host", and must not take its place. */
            bool is_form = !inflects || (hf_str_ends(word, "ed") && !hf_str_ends(word, "eed"));
            *hf_map_entry(arena, is_form ? &vocabulary->exact : &vocabulary->inflected,
                          is_form ? word : stem) = sense;
        }
    }
}

static bool next_line(hf_str *rest, hf_str *head, hf_str *entries) {
    while (hf_str_next_line(rest, entries)) {
        if (!hf_str_starts(*entries, "#") && hf_str_next(entries, ':', head)) {
            *entries = hf_str_trim(*entries);
            return true;
        }
    }
    return false;
}

static hf_str between(hf_str text, const char *open, const char *close) {
    size_t start = hf_str_find(text, open);
    return start == HF_NOT_FOUND ? hf_str_of("")
                                 : hf_str_slice(text, start + 1, hf_str_find(text, close));
}

static void load_values(hf_vocabulary *vocabulary) {
    hf_str rest = hf_embedded_get("packs/memory/values.txt");
    for (hf_str head, entries; next_line(&rest, &head, &entries);) {
        hf_value_class *values = HF_NEW(vocabulary->arena, hf_value_class, 1);
        *values = (hf_value_class){.name = hf_str_slice(head, 0, hf_str_find(head, " ")),
                                   .family = between(head, "(", ")"),
                                   .implied = between(head, "[", "]"),
                                   .entries = entries,
                                   .is_loose = hf_str_starts(head, "~")};
        add_entries(vocabulary, entries, (hf_sense){.role = HF_ROLE_VALUE, .value_class = values});
    }
}

static void load_units(hf_vocabulary *vocabulary) {
    hf_str rest = hf_embedded_get("packs/memory/quantities.txt");
    for (hf_str head, entries, word; next_line(&rest, &head, &entries);) {
        hf_unit *unit = HF_NEW(vocabulary->arena, hf_unit, 1);
        hf_str_next(&head, ' ', &unit->dimension);
        unit->factor = strtod(head.ptr, NULL);
        while (hf_str_next(&entries, ' ', &word))
            *hf_map_entry(vocabulary->arena, &vocabulary->units, word) = unit;
    }
}

hf_vocabulary hf_vocabulary_load(hf_arena *arena) {
    static const char FILES[][32] = {"packs/memory/grammar.txt", "packs/memory/words.txt"};
    hf_vocabulary vocabulary = {.arena = arena};
    for (size_t i = 0; i < HF_COUNT(FILES); i++) {
        hf_str rest = hf_embedded_get(FILES[i]);
        for (hf_str head, entries; next_line(&rest, &head, &entries);)
            add_entries(&vocabulary, entries, (hf_sense){.role = role_named(head)});
    }
    load_values(&vocabulary);
    load_units(&vocabulary);
    return vocabulary;
}

const hf_sense *hf_vocabulary_find(const hf_vocabulary *vocabulary, hf_str phrase) {
    const hf_sense *sense = hf_map_get(&vocabulary->exact, phrase);
    return sense ? sense
                 : hf_map_get(&vocabulary->inflected, hf_uninflect(vocabulary->arena, phrase));
}

const hf_unit *hf_vocabulary_unit(const hf_vocabulary *vocabulary, hf_str word) {
    return hf_map_get(&vocabulary->units, word);
}
