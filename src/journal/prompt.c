#include "journal/prompt.h"

static bool ends_sentence(hf_str line, size_t at) {
    hf_str before = hf_str_slice(line, 0, at + 1);
    if (hf_str_ends(before, "。") || hf_str_ends(before, "！") || hf_str_ends(before, "？"))
        return true;
    char mark = line.ptr[at];
    if ((mark != '.' && mark != '!' && mark != '?') || at == 0 || line.ptr[at - 1] == ' ')
        return false;
    return at + 1 < line.len && line.ptr[at + 1] == ' ' && !hf_str_ends(before, "e.g.") &&
           !hf_str_ends(before, "i.e.") && !hf_str_ends(before, " vs.");
}

static hf_str without_list_marker(hf_str line) {
    line = hf_str_trim(line);
    size_t digits = 0;
    while (digits < line.len && hf_is_digit(line.ptr[digits]))
        digits++;
    hf_str marker = hf_str_slice(line, digits, digits + 2);
    bool is_marker = digits > 0 ? hf_str_is(marker, ". ") || hf_str_is(marker, ") ")
                                : hf_str_is(marker, "- ") || hf_str_is(marker, "* ");
    return is_marker ? hf_str_from(line, digits + 2) : line;
}

static void add_sentences(hf_arena *arena, hf_strings *sentences, hf_str line) {
    line = without_list_marker(line);
    size_t start = 0;
    bool in_code = false;
    for (size_t at = 0; at < line.len; at++) {
        in_code ^= line.ptr[at] == '`';
        if (at + 1 < line.len && (in_code || !ends_sentence(line, at)))
            continue;
        hf_str sentence = hf_str_trim(hf_str_slice(line, start, at + 1));
        if (sentence.len > 0)
            hf_strings_add(arena, sentences, hf_str_copy(arena, sentence));
        start = at + 1;
    }
}

hf_strings hf_sentences(hf_arena *arena, hf_str text) {
    hf_strings sentences = {0};
    for (hf_str line; hf_str_next_line(&text, &line);)
        add_sentences(arena, &sentences, line);
    return sentences;
}

hf_strings hf_prompt_sentences(hf_arena *arena, const char *prompt) {
    hf_strings sentences = {0};
    bool fenced = false;
    for (hf_str rest = hf_str_of(prompt), line; hf_str_next_line(&rest, &line);) {
        hf_str text = hf_str_trim(line);
        if (hf_str_starts(text, "```") || hf_str_starts(text, "~~~"))
            fenced = !fenced;
        else if (!fenced && !hf_str_starts(text, ">") && !hf_str_starts(text, "<"))
            add_sentences(arena, &sentences, line);
    }
    return sentences;
}
