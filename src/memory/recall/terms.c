#include "memory/recall/terms.h"

#include "base/text.h"

#include <string.h>
#include <utf8proc.h>

enum {
    MAX_WORD_BYTES = 80
};

typedef enum {
    OTHER,
    LOWER, /* Also a letter without case. */
    UPPER,
    DIGIT,
    MARK,     /* An accent or an invisible character: it belongs to the letter before it. */
    UNSPACED, /* Chinese, Japanese, Korean, Thai. */
} character_class;

typedef struct {
    character_class class;
    size_t bytes;
} character;

typedef struct {
    hf_lexicon *lexicon;
    hf_arena *arena;
    hf_str text;
    size_t at;
    size_t sentence;
    hf_terms terms;
} splitter;

static bool is_unspaced(int32_t code) {
    return (code >= 0x0E00 && code <= 0x0EFF) || (code >= 0x3040 && code <= 0x9FFF) ||
           (code >= 0xAC00 && code <= 0xD7AF) || (code >= 0xF900 && code <= 0xFAFF) ||
           (code >= 0xFF66 && code <= 0xFF9F) || (code >= 0x20000 && code <= 0x323AF);
}

static character_class class_of(int32_t code) {
    switch (utf8proc_category(code)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LT:
        return UPPER;
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
        return is_unspaced(code) ? UNSPACED : LOWER;
    case UTF8PROC_CATEGORY_ND:
        return DIGIT;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_CF:
        return MARK;
    default:
        return OTHER;
    }
}

static character character_at(const splitter *in, size_t at) {
    if (at >= in->text.len)
        return (character){OTHER, 0};
    char byte = in->text.ptr[at];
    if (hf_is_letter(byte))
        return (character){hf_is_upper(byte) ? UPPER : LOWER, 1};
    if ((unsigned char)byte < 0x80)
        return (character){hf_is_digit(byte) ? DIGIT : OTHER, 1};
    int32_t code;
    utf8proc_ssize_t bytes = utf8proc_iterate((const utf8proc_uint8_t *)in->text.ptr + at,
                                              (utf8proc_ssize_t)(in->text.len - at), &code);
    return bytes > 0 ? (character){class_of(code), (size_t)bytes} : (character){OTHER, 1};
}

static bool starts_word(const splitter *in, size_t at) {
    character_class class = character_at(in, at).class;
    return class == LOWER || class == UPPER || class == DIGIT;
}

/* Moves over characters of one class, and returns how many there were. */
static size_t skip(splitter *in, character_class class) {
    size_t count = 0;
    for (character next; (next = character_at(in, in->at)).class == class || next.class == MARK;) {
        in->at += next.bytes;
        count += next.class == class;
    }
    return count;
}

/* Folding can turn one character into several with spaces or signs between them. */
static hf_str folded(splitter *in, size_t start, size_t end) {
    hf_str written = hf_text_head(hf_str_slice(in->text, start, end), MAX_WORD_BYTES);
    char *word = hf_text_fold(in->arena, written);
    size_t len = 0;
    for (const char *at = word; *at; at++)
        if (hf_is_word(*at) || *at == '+' || *at == '#')
            word[len++] = *at;
    return (hf_str){word, len};
}

static void add(splitter *in, hf_term term) {
    if (term.word.len == 0)
        return;
    term.text = hf_lexicon_term(in->lexicon, in->arena, term.word);
    term.sentence = in->sentence;
    *HF_PUSH(in->arena, &in->terms) = term;
}

/* "HTTPServer" ends before its "S"; "URLs" is one part. Returns 0 unless all are capitals. */
static size_t skip_capitals(splitter *in) {
    size_t count = skip(in, UPPER);
    bool lower_follows = character_at(in, in->at).class == LOWER;
    bool one_follows = character_at(in, in->at + 1).class != LOWER;
    if (count > 1 && lower_follows && !one_follows && hf_is_upper(in->text.ptr[in->at - 1]))
        in->at--;
    else if (lower_follows)
        return skip(in, LOWER) ? 0 : count;
    return count;
}

/* Takes letters up to the next hump, or a number. Short mixes such as "s3" and "i18n" stay whole.
 */
static void take_part(splitter *in) {
    size_t start = in->at;
    character_class first = character_at(in, start).class;
    size_t capitals = 0;
    if (first == UPPER)
        capitals = skip_capitals(in);
    else
        skip(in, first);
    size_t letters = first == DIGIT ? 0 : in->at - start;
    if (letters == 1 && skip(in, DIGIT))
        skip(in, first);
    hf_str rest = hf_str_from(in->text, in->at);
    if (letters == 1 && (hf_str_starts(rest, "++") || hf_str_starts(rest, "#")))
        in->at += rest.ptr[0] == '+' ? 2 : 1;
    add(in, (hf_term){.word = folded(in, start, in->at), .is_capitals = capitals > 1});
}

/* Adds the words since `first` as one, if there are several. Numbers stay apart: 1.5 is not 15. */
static void join_since(splitter *in, size_t first, bool is_code) {
    hf_buf joined = {.arena = in->arena};
    size_t words = 0;
    for (size_t i = first; i < in->terms.count && in->terms.count - first > 1; i++) {
        hf_str word = in->terms.items[i].word;
        if (in->terms.items[i].kind != HF_TERM_WORD)
            continue;
        is_code |= hf_is_digit(word.ptr[0]) && words > 0;
        if (words++ > 0 && hf_is_digit(word.ptr[0]) && hf_is_digit(joined.ptr[joined.len - 1]))
            hf_buf_putc(&joined, '_');
        hf_buf_add(&joined, word);
    }
    if (words > 1 && joined.len <= MAX_WORD_BYTES)
        add(in, (hf_term){.word = hf_buf_str(&joined),
                          .kind = HF_TERM_JOINED,
                          .parts = in->terms.count - first,
                          .is_code = is_code});
}

/* After an apostrophe: "don't" becomes one term, and "Ann's" loses its ending. */
static void take_contraction(splitter *in) {
    hf_str rest = hf_str_from(in->text, in->at);
    size_t mark = hf_str_starts(rest, "'") ? 1 : hf_str_starts(rest, "’") ? strlen("’") : 0;
    size_t end = mark;
    while (mark && end < rest.len && hf_is_letter(rest.ptr[end]))
        end++;
    if (end == mark || end > mark + 2 || in->terms.count == 0)
        return;
    hf_term *last = &in->terms.items[in->terms.count - 1];
    hf_str ending = folded(in, in->at + mark, in->at + end);
    hf_str word =
        hf_str_of(hf_format(in->arena, "%.*s'%.*s", HF_STR_ARG(last->word), HF_STR_ARG(ending)));
    hf_str term = hf_lexicon_term(in->lexicon, in->arena, word);
    if (hf_term_is_filler(term)) {
        last->text = term;
        last->word = word;
    }
    in->at += end;
}

static bool skip_joiner(splitter *in, char joiner) {
    size_t at = in->at;
    while (at < in->text.len && at < in->at + (joiner == '_' ? 2 : 1) && in->text.ptr[at] == joiner)
        at++;
    if (at == in->at || !starts_word(in, at))
        return false;
    in->at = at;
    return true;
}

/* "GitHub", "Node.js": two parts and a capital are more often a product than an identifier. */
static bool is_product_name(const splitter *in, size_t start, size_t first) {
    hf_str written = hf_str_slice(in->text, start, in->at);
    return in->terms.count - first == 2 && hf_is_upper(written.ptr[0]) &&
           hf_str_find(written, "_") == HF_NOT_FOUND;
}

static void take_identifier(splitter *in) {
    size_t start = in->at;
    size_t first = in->terms.count;
    bool is_code = false;
    for (;;) {
        take_part(in);
        if (starts_word(in, in->at) || skip_joiner(in, '_'))
            is_code = true;
        else if (!skip_joiner(in, '-'))
            break;
    }
    join_since(in, first, is_code && !is_product_name(in, start, first));
}

static void take_dotted_name(splitter *in) {
    size_t start = in->at;
    size_t first = in->terms.count;
    size_t names = 0;
    do {
        take_identifier(in);
        names++;
    } while (skip_joiner(in, '.'));
    if (names > 1)
        join_since(in, first, !is_product_name(in, start, first));
    take_contraction(in);
}

static void take_unspaced_run(splitter *in) {
    size_t previous = HF_NOT_FOUND;
    while (character_at(in, in->at).class == UNSPACED) {
        size_t start = in->at;
        in->at += character_at(in, start).bytes;
        skip(in, MARK);
        bool is_alone = previous == HF_NOT_FOUND && character_at(in, in->at).class != UNSPACED;
        if (previous != HF_NOT_FOUND)
            add(in, (hf_term){.word = folded(in, previous, in->at), .kind = HF_TERM_PAIR});
        add(in, (hf_term){.word = folded(in, start, in->at),
                          .kind = is_alone ? HF_TERM_WORD : HF_TERM_CHARACTER});
        previous = start;
    }
}

hf_terms hf_terms_of(hf_lexicon *lexicon, hf_arena *arena, hf_str text) {
    splitter in = {.lexicon = lexicon, .arena = arena, .text = text};
    while (in.at < text.len) {
        character next = character_at(&in, in.at);
        hf_str sign = hf_str_slice(text, in.at, in.at + next.bytes);
        if (next.class == UNSPACED) {
            take_unspaced_run(&in);
        } else if (starts_word(&in, in.at)) {
            take_dotted_name(&in);
        } else {
            in.at += next.bytes;
            in.sentence += *sign.ptr != ' ' && hf_str_among(sign, ". ? ! \n 。 ？ ！");
        }
    }
    return in.terms;
}

void hf_terms_write(hf_lexicon *lexicon, hf_str text, hf_buf *out) {
    hf_terms terms = hf_terms_of(lexicon, out->arena, text);
    for (size_t i = 0; i < terms.count; i++) {
        hf_buf_add(out, terms.items[i].text);
        hf_buf_putc(out, ' ');
    }
}
