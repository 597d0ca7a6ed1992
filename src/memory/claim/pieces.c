#include "memory/claim/pieces.h"

#include "base/text.h"

#include <string.h>

static const struct {
    char written[8];
    char meant[8];
} NEGATED[] = {{"can't", "can"}, {"cannot", "can"}, {"won't", "will"}, {"dont", "do"}};

static const struct {
    char ending[4];
    char meant[8];
} CONTRACTED[] = {{"n't", "not"}, {"'re", "are"}, {"'ve", "have"}, {"'ll", "will"},
                  {"'m", "am"},   {"'d", ""},     {"'s", ""}};

typedef struct {
    hf_arena *arena;
    hf_pieces pieces;
    bool in_quotes;
} cutter;

static void add(cutter *cut, hf_piece piece, hf_str text) {
    piece.text = text;
    if (text.len > 0)
        *HF_PUSH(cut->arena, &cut->pieces) = piece;
}

static bool is_plain(hf_str word) {
    for (size_t i = 0; i < word.len; i++) {
        char c = word.ptr[i];
        bool is_letter = hf_is_letter(c) || (unsigned char)c >= 0x80;
        if (!is_letter && (c != '-' || i == 0))
            return false;
    }
    return true;
}

/* Returns the word that the contraction stands for, after cutting it off `*word`. */
static const char *expand(hf_str *word) {
    for (size_t i = 0; i < HF_COUNT(NEGATED); i++) {
        if (hf_str_is(*word, NEGATED[i].written)) {
            *word = hf_str_of(NEGATED[i].meant);
            return "not";
        }
    }
    for (size_t i = 0; i < HF_COUNT(CONTRACTED); i++) {
        if (hf_str_ends(*word, CONTRACTED[i].ending) && !hf_str_is(*word, "let's")) {
            word->len -= strlen(CONTRACTED[i].ending);
            return CONTRACTED[i].meant;
        }
    }
    return "";
}

/* "30-second" is an amount and its unit; "us-east-1" and "2026-03-09" are one thing each. */
static bool is_amount_with_word(hf_str word) {
    size_t digits = 0;
    while (digits < word.len && hf_is_digit(word.ptr[digits]))
        digits++;
    return digits > 0 && digits + 1 < word.len && word.ptr[digits] == '-' &&
           is_plain(hf_str_from(word, digits + 1));
}

/* After "is", "unpinned" and "non-strict" say "not". Elsewhere they may name another thing. */
static size_t denying_prefix(const cutter *cut, hf_str word) {
    if (cut->pieces.count == 0 || !hf_str_among(cut->pieces.items[cut->pieces.count - 1].text,
                                                "is are be now stay stays remain remains left"))
        return 0;
    if (hf_str_starts(word, "non-") && !hf_str_is(word, "non-blocking"))
        return strlen("non-");
    bool is_adjective =
        hf_str_ends(word, "ed") || hf_str_ends(word, "ble") || hf_str_ends(word, "safe");
    return is_adjective && hf_str_starts(word, "un") && !hf_str_starts(word, "under") &&
                   !hf_str_starts(word, "uni")
               ? strlen("un")
               : 0;
}

static void add_word(cutter *cut, hf_str written) {
    hf_piece piece = {.is_quoted = cut->in_quotes};
    for (size_t i = cut->pieces.count == 0; i < written.len; i++)
        piece.is_capital |= hf_is_upper(written.ptr[i]);
    /* -v and -V are different options. */
    hf_str word =
        hf_str_starts(written, "-") ? written : hf_str_of(hf_text_fold(cut->arena, written));
    const char *second = expand(&word);
    size_t prefix = denying_prefix(cut, word);
    if (prefix > 0)
        add(cut, (hf_piece){0}, hf_str_of("not"));
    word = hf_str_from(word, prefix);
    if (is_plain(word) || is_amount_with_word(word)) {
        for (hf_str part; hf_str_next(&word, '-', &part);) {
            piece.is_literal = !is_plain(part);
            add(cut, piece, part);
        }
    } else {
        piece.is_literal = true;
        add(cut, piece, word);
    }
    add(cut, (hf_piece){0}, hf_str_of(second));
}

static bool is_among(char c, const char *marks) {
    return c != '\0' && strchr(marks, c) != NULL;
}

static void add_chunk(cutter *cut, hf_str chunk) {
    if (!cut->in_quotes && hf_str_among(chunk, "- -- = : \u2013 \u2014")) {
        add(cut, (hf_piece){0}, hf_str_of(hf_str_among(chunk, "= :") ? ":" : ","));
        return;
    }
    for (; chunk.len > 0 && is_among(chunk.ptr[0], "`\"'([*"); chunk = hf_str_from(chunk, 1))
        cut->in_quotes |= is_among(chunk.ptr[0], "`\"");
    size_t end = chunk.len;
    while (end > 0 && is_among(chunk.ptr[end - 1], "`\"'()]*.,;:!?"))
        end--;
    add_word(cut, hf_str_slice(chunk, 0, end));
    for (size_t i = end; i < chunk.len; i++) {
        cut->in_quotes &= !is_among(chunk.ptr[i], "`\"");
        if (is_among(chunk.ptr[i], ",:"))
            add(cut, (hf_piece){0}, hf_str_slice(chunk, i, i + 1));
    }
}

/* Typographic quotes become plain ones, and all white space a space. */
static hf_str plainly(hf_arena *arena, hf_str text) {
    hf_buf plain = {.arena = arena};
    while (text.len > 0) {
        bool is_single = hf_str_starts(text, "\u2018") || hf_str_starts(text, "\u2019");
        bool is_double = hf_str_starts(text, "\u201C") || hf_str_starts(text, "\u201D");
        if (is_single || is_double)
            hf_buf_puts(&plain, is_single ? "'" : "\"");
        else
            hf_buf_add(&plain,
                       hf_is_space(text.ptr[0]) ? hf_str_of(" ") : hf_str_slice(text, 0, 1));
        text = hf_str_from(text, is_single || is_double ? 3 : 1);
    }
    return hf_buf_str(&plain);
}

hf_pieces hf_pieces_of(hf_arena *arena, hf_str sentence) {
    cutter cut = {.arena = arena};
    hf_str rest = plainly(arena, sentence);
    for (hf_str chunk; hf_str_next(&rest, ' ', &chunk);)
        if (chunk.len > 0)
            add_chunk(&cut, chunk);
    return cut.pieces;
}
