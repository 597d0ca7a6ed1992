#include "cli/suggest.h"

#include "base/embedded.h"
#include "base/text.h"
#include "cli/args.h"

#include <string.h>

static const char *by_synonym(hf_arena *arena, const char *prefix, const char *word) {
    hf_str rest = hf_embedded_get("packs/cli/synonyms.txt");
    for (hf_str line, command; hf_str_next_line(&rest, &line);)
        if (!hf_str_starts(line, "#") && hf_str_next(&line, ':', &command) &&
            hf_str_starts(command, prefix) &&
            hf_str_among(hf_str_of(word), hf_str_copy(arena, line)))
            return hf_str_copy(arena, hf_str_from(command, strlen(prefix)));
    return NULL;
}

static const char *by_last_word(hf_arena *arena, const char *word) {
    const char *ending = hf_format(arena, " %s", word);
    const hf_op *op;
    for (size_t i = 0; (op = hf_listed_op_at(i, NULL)); i++)
        if (hf_ends(op->name, ending))
            return op->name;
    return NULL;
}

static const char *by_spelling(const char *word, const hf_strings *known) {
    for (size_t i = 0; i < known->count; i++)
        if (hf_starts(known->items[i], word))
            return known->items[i];
    return hf_text_nearest(word, known);
}

const char *hf_suggest_command(hf_arena *arena, const char *prefix, const char *word) {
    if (hf_empty(word))
        return NULL;
    const char *meant = by_synonym(arena, prefix, word);
    if (!meant && hf_empty(prefix))
        meant = by_last_word(arena, word);
    hf_strings known = hf_command_words_after(arena, prefix);
    return meant ? meant : by_spelling(word, &known);
}

const char *hf_suggest_option(hf_arena *arena, const char *word, const hf_strings *options) {
    const char *name = word + strspn(word, "-");
    hf_strings names = {0};
    for (size_t i = 0; i < options->count; i++)
        hf_strings_add(arena, &names, options->items[i] + strlen("--"));
    const char *meant = name[0] ? by_spelling(name, &names) : NULL;
    return meant ? hf_format(arena, "--%s", meant) : NULL;
}
