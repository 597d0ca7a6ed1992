#include "memory/claim/tokens.h"

#include "memory/claim/pieces.h"

#include <stdlib.h>

enum {
    MAX_PHRASE_WORDS = 3,
    MAX_DIGITS = 12,
    HALF_DAY_MINUTES = 720
};

/* The readers look at the pieces from `at` on, and return how many they took. */
typedef struct {
    const hf_vocabulary *vocabulary;
    hf_arena *arena;
    hf_pieces pieces;
    size_t at;
} reader;

static hf_str text_at(const reader *in, size_t offset) {
    return in->at + offset < in->pieces.count ? in->pieces.items[in->at + offset].text
                                              : hf_str_of("");
}

static const hf_unit *unit_of(const reader *in, hf_str word, const char *dimensions) {
    const hf_unit *unit = word.len ? hf_vocabulary_unit(in->vocabulary, word) : NULL;
    return unit && hf_str_among(unit->dimension, dimensions) ? unit : NULL;
}

static void set_quantity(const reader *in, hf_token *token, hf_str dimension, hf_str amount) {
    token->role = HF_ROLE_QUANTITY;
    token->form = dimension;
    token->key =
        hf_str_of(hf_format(in->arena, "%.*s %.*s", HF_STR_ARG(amount), HF_STR_ARG(dimension)));
}

static void set_amount(const reader *in, hf_token *token, hf_str dimension, double amount) {
    set_quantity(in, token, dimension, hf_str_of(hf_format(in->arena, "%.15g", amount)));
}

typedef struct {
    hf_str digits; /* With their points and colons, without thousands separators. */
    hf_str suffix;
    size_t points;
} numeral;

static numeral numeral_of(hf_arena *arena, hf_str text) {
    size_t at = hf_str_starts(text, "v") || hf_str_starts(text, "$");
    hf_buf digits = {.arena = arena};
    numeral number = {0};
    for (; at < text.len; at++) {
        char c = text.ptr[at];
        bool is_inner = digits.len > 0 && at + 1 < text.len && hf_is_digit(text.ptr[at + 1]);
        if (!hf_is_digit(c) && !(is_inner && (c == '.' || c == ',' || c == ':')))
            break;
        number.points += c == '.';
        if (c != ',')
            hf_buf_putc(&digits, c);
    }
    number.digits = hf_buf_str(&digits);
    number.suffix = hf_str_from(text, at);
    return number;
}

static double minutes_of_day(const char *digits, const hf_unit *half) {
    char *end;
    long minutes = strtol(digits, &end, 10) % 24 * 60;
    if (*end == ':')
        minutes += strtol(end + 1, NULL, 10) % 60;
    return half ? (double)(minutes % HALF_DAY_MINUTES) + half->factor : (double)minutes;
}

static size_t read_amount(const reader *in, size_t offset, hf_token *token) {
    hf_str text = text_at(in, offset);
    numeral number = numeral_of(in->arena, text);
    const hf_unit *spelled = unit_of(in, text, "number");
    if (!spelled && (number.digits.len == 0 || number.digits.len > MAX_DIGITS))
        return 0;
    hf_str suffix = spelled || hf_str_is(number.suffix, ".x") ? hf_str_of("") : number.suffix;
    const hf_unit *unit = unit_of(in, suffix.len ? suffix : text_at(in, offset + 1),
                                  "multiple duration size share pixels clock");
    if (suffix.len > 0 && !unit)
        return 0;
    const char *digits = spelled ? hf_format(in->arena, "%g", spelled->factor) : number.digits.ptr;
    bool is_clock = unit && hf_str_is(unit->dimension, "clock");
    if (is_clock || hf_contains(digits, ":"))
        set_amount(in, token, hf_str_of("clock"), minutes_of_day(digits, is_clock ? unit : NULL));
    else if (!unit || number.points > 1) /* As text: version 3.10 is not version 3.1. */
        set_quantity(in, token, hf_str_of("number"), hf_str_of(digits));
    else
        set_amount(in, token,
                   hf_str_is(unit->dimension, "multiple") ? hf_str_of("number") : unit->dimension,
                   strtod(digits, NULL) * unit->factor);
    return unit && suffix.len == 0 ? 2 : 1;
}

/* "every 5 minutes", "per hour", "once a day", and "an hour". */
static size_t read_period(const reader *in, hf_token *token) {
    size_t lead = hf_str_is(text_at(in, 0), "once");
    hf_str first = text_at(in, lead);
    if (hf_str_is(first, "half") && hf_str_among(text_at(in, 1), "a an")) {
        const hf_unit *whole = unit_of(in, text_at(in, 2), "duration");
        if (whole)
            set_amount(in, token, whole->dimension, whole->factor / 2);
        return whole ? 3 : 0;
    }
    if (!hf_str_among(first, "every each per a an"))
        return 0;
    bool follows_count = (in->at > 0 && in->pieces.items[in->at - 1].is_literal) ||
                         (in->at > 1 && in->pieces.items[in->at - 2].is_literal &&
                          hf_str_ends(in->pieces.items[in->at - 1].text, "s"));
    bool repeats = lead || follows_count || !hf_str_among(first, "a an");
    const hf_unit *unit = unit_of(in, text_at(in, lead + 1), "duration");
    if (unit) {
        set_amount(in, token, hf_str_of(repeats ? "frequency" : "duration"), unit->factor);
        return lead + 2;
    }
    hf_token span = {0};
    size_t taken = repeats ? read_amount(in, lead + 1, &span) : 0;
    if (!taken || !hf_str_is(span.form, "duration"))
        return 0;
    set_amount(in, token, hf_str_of("frequency"), strtod(span.key.ptr, NULL));
    return lead + 1 + taken;
}

static size_t read_quantity(const reader *in, hf_token *token) {
    hf_str text = text_at(in, 0);
    const hf_unit *named = unit_of(in, text, "frequency hour");
    if (named) {
        bool is_hour = hf_str_is(named->dimension, "hour");
        set_amount(in, token, is_hour ? hf_str_of("clock") : named->dimension, named->factor);
        return 1;
    }
    if (text.len == sizeof "2026-03-09" - 1 && hf_is_digit(text.ptr[0]) && text.ptr[4] == '-') {
        set_quantity(in, token, hf_str_of("date"), text);
        return 1;
    }
    size_t taken = read_period(in, token);
    return taken ? taken : read_amount(in, 0, token);
}

static size_t read_phrase(const reader *in, size_t words, hf_token *token) {
    if (in->at + words > in->pieces.count)
        return 0;
    hf_buf phrase = {.arena = in->arena};
    for (size_t i = 0; i < words; i++) {
        hf_buf_puts(&phrase, i ? "_" : "");
        hf_buf_add(&phrase, text_at(in, i));
    }
    const hf_piece *piece = &in->pieces.items[in->at];
    /* The language, where it cannot be the verb. */
    bool is_go = words == 1 && piece->is_capital && hf_str_is(piece->text, "go");
    const hf_sense *sense =
        hf_vocabulary_find(in->vocabulary, is_go ? hf_str_of("golang") : hf_buf_str(&phrase));
    bool is_label = words == 1 && piece->is_capital && piece->text.len == 1 &&
                    !hf_str_is(piece->text, "i"); /* "plan A" */
    if (!sense || (sense->role < HF_ROLE_ROLE && (piece->is_quoted || is_label)) ||
        (piece->is_literal && sense->role != HF_ROLE_VALUE && sense->role != HF_ROLE_SETTING))
        return 0;
    token->role = sense->role;
    token->key = sense->key;
    token->value_class = sense->value_class;
    token->is_opposite = sense->is_opposite;
    if (piece->is_quoted && sense->role != HF_ROLE_VALUE && sense->role != HF_ROLE_SETTING) {
        token->role = HF_ROLE_NAME;
        token->form = hf_str_of("name");
    }
    return words;
}

static const char *form_of(const hf_piece *piece) {
    if (!piece->is_literal)
        return "name";
    if (hf_str_find(piece->text, "://") != HF_NOT_FOUND)
        return "url";
    if (hf_str_starts(piece->text, "-"))
        return "option";
    bool is_path = hf_str_find(piece->text, "/") != HF_NOT_FOUND ||
                   hf_str_find(piece->text, ".") != HF_NOT_FOUND;
    return is_path ? "path" : "code";
}

static hf_str without_idle_slashes(hf_str literal) {
    literal.len -= literal.len > 1 && hf_str_ends(literal, "/");
    return hf_str_from(literal, hf_str_starts(literal, "./") ? 2 : 0);
}

static void read_unknown(const reader *in, hf_token *token) {
    const hf_piece *piece = &in->pieces.items[in->at];
    token->key = piece->is_literal ? without_idle_slashes(piece->text)
                                   : hf_uninflect(in->arena, piece->text);
    if (hf_str_among(piece->text, ", :")) {
        token->role = hf_str_is(piece->text, ",") ? HF_ROLE_COMMA : HF_ROLE_COLON;
    } else if (piece->is_literal || piece->is_capital || piece->is_quoted ||
               hf_str_is(text_at(in, 1), "based")) {
        token->role = HF_ROLE_NAME;
        token->form = hf_str_of(form_of(piece));
    } else {
        token->role = HF_ROLE_WORD;
    }
}

hf_tokens hf_tokens_of(const hf_vocabulary *vocabulary, hf_str sentence) {
    hf_arena *arena = vocabulary->arena;
    reader in = {vocabulary, arena, hf_pieces_of(arena, sentence), 0};
    hf_tokens tokens = {0};
    while (in.at < in.pieces.count) {
        hf_token token = {.word = text_at(&in, 0)};
        size_t taken = 0;
        for (size_t words = MAX_PHRASE_WORDS; !taken && words > 1; words--)
            taken = read_phrase(&in, words, &token);
        taken = taken ? taken : read_quantity(&in, &token);
        taken = taken ? taken : read_phrase(&in, 1, &token);
        if (!taken)
            read_unknown(&in, &token);
        *HF_PUSH(arena, &tokens) = token;
        in.at += HF_MAX(taken, 1);
    }
    return tokens;
}
