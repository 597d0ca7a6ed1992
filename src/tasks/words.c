#include "tasks/words.h"

#include "base/embedded.h"
#include "base/text.h"

#include <assert.h>
#include <utf8proc.h>

/* In the order of their bits. */
static const char CLASS_NAMES[] = HF_TASK_STATUS_NAMES
    " " HF_PRIORITY_NAMES " loose field-only yes no filler month topic notes legend task-field "
    "title-field status-field id-field priority-field due-field after-field other-field not-id "
    "stop verb";

enum {
    LONGEST_PHRASE_BYTES = 60
};

bool hf_pack_next(hf_str *rest, hf_str *name, hf_str *value) {
    while (hf_str_next_line(rest, value)) {
        if (!hf_str_starts(*value, "#") && hf_str_next(value, ':', name)) {
            *value = hf_str_trim(*value);
            return true;
        }
    }
    return false;
}

static unsigned class_index(hf_str name) {
    unsigned index = 0;
    for (hf_str rest = hf_str_of(CLASS_NAMES), known; hf_str_next(&rest, ' ', &known); index++)
        if (hf_str_equal(known, name))
            return index;
    assert(!"unknown class in packs/tasks/file.txt");
    return 0;
}

static void load_synonyms(hf_task_words *words) {
    hf_str rest = hf_embedded_get("packs/tasks/synonyms.txt");
    for (hf_str name, verbs, verb; hf_pack_next(&rest, &name, &verbs);) {
        hf_str *usual = HF_NEW(words->arena, hf_str, 1);
        *usual = name;
        while (hf_str_next(&verbs, ',', &verb))
            *hf_map_entry(words->arena, &words->synonyms, hf_str_trim(verb)) = usual;
    }
}

hf_task_words *hf_task_words_load(hf_arena *arena) {
    hf_task_words *words = HF_NEW(arena, hf_task_words, 1);
    words->arena = arena;
    load_synonyms(words);
    hf_str rest = hf_embedded_get("packs/tasks/file.txt");
    for (hf_str name, phrases, phrase; hf_pack_next(&rest, &name, &phrases);) {
        unsigned index = class_index(name);
        while (hf_str_next(&phrases, ',', &phrase)) {
            phrase = hf_str_trim(phrase);
            void **classes = hf_map_entry(arena, &words->classes, phrase);
            if (!*classes)
                *classes = HF_NEW(arena, unsigned, 1);
            *(unsigned *)*classes |= 1U << index;
            if (index >= HF_TASK_STATUS_COUNT)
                continue;
            hf_str *usual = phrase.ptr[0] == '[' ? &words->boxes[index] : &words->symbols[index];
            if (!usual->ptr)
                *usual = phrase;
        }
    }
    return words;
}

unsigned hf_words_exact(const hf_task_words *words, hf_str phrase) {
    const unsigned *classes = phrase.len ? hf_map_get(&words->classes, phrase) : NULL;
    return classes ? *classes : 0;
}

unsigned hf_words_classify(const hf_task_words *words, hf_str text) {
    if (text.len > LONGEST_PHRASE_BYTES)
        return 0;
    return hf_words_exact(words, hf_words_normalise(words->arena, text));
}

bool hf_words_open_with_verb(const hf_task_words *words, hf_str text) {
    hf_str rest = hf_words_normalise(words->arena, hf_text_head(text, LONGEST_PHRASE_BYTES));
    hf_str first;
    /* "Task 2: re-run the import". */
    while (hf_str_next(&rest, ' ', &first))
        if (!hf_is_digit(first.ptr[0]) && !hf_str_among(first, "re task"))
            return hf_words_exact(words, first) & HF_WORD_VERB;
    return false;
}

hf_task_status hf_words_status(unsigned classes) {
    return (hf_task_status)__builtin_ctz(classes);
}

hf_priority hf_words_priority(unsigned classes) {
    unsigned bits = (classes & HF_WORD_PRIORITY) >> HF_TASK_STATUS_COUNT;
    return bits ? (hf_priority)(__builtin_ctz(bits) + 1) : HF_PRIORITY_NONE;
}

/* Returns the character's length; an invalid byte is one character, U+FFFD. */
static size_t decode(hf_str text, int32_t *code_point) {
    utf8proc_ssize_t len = utf8proc_iterate((const utf8proc_uint8_t *)text.ptr,
                                            (utf8proc_ssize_t)text.len, code_point);
    if (len > 0)
        return (size_t)len;
    *code_point = 0xFFFD;
    return 1;
}

static bool is_letter_or_digit(int32_t code_point) {
    utf8proc_category_t category = utf8proc_category(code_point);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

hf_str hf_words_normalise(hf_arena *arena, hf_str text) {
    char *out = hf_text_fold(arena, text);
    size_t len = 0;
    for (hf_str rest = hf_str_of(out); rest.len > 0;) {
        int32_t code_point = (unsigned char)rest.ptr[0];
        size_t size = code_point < 0x80 ? 1 : decode(rest, &code_point);
        /* "C++" and "C#" are not "C". */
        bool ends_name = (code_point == '+' || code_point == '#') && len > 0 && out[len - 1] != ' ';
        if (code_point < 0x80 ? hf_is_letter(*rest.ptr) || hf_is_digit(*rest.ptr) || ends_name
                              : is_letter_or_digit(code_point)) {
            for (size_t i = 0; i < size; i++)
                out[len++] = rest.ptr[i];
        } else if (code_point != '\'' && code_point != 0x2019 && len > 0 && out[len - 1] != ' ') {
            out[len++] = ' ';
        }
        rest = (hf_str){rest.ptr + size, rest.len - size};
    }
    len -= len > 0 && out[len - 1] == ' ';
    out[len] = '\0';
    return (hf_str){out, len};
}

static bool is_modifier(int32_t code_point) {
    return code_point == 0xFE0F || code_point == 0xFE0E ||
           (code_point >= 0x1F3FB && code_point <= 0x1F3FF);
}

static hf_str shortcode_at_start(hf_str text) {
    size_t len = 1;
    while (len < text.len && (hf_is_letter(text.ptr[len]) || text.ptr[len] == '_'))
        len++;
    bool is_closed = len > 1 && len < text.len && text.ptr[len] == ':';
    return hf_str_slice(text, 0, is_closed ? len + 1 : 0);
}

hf_str hf_symbol_at_start(hf_str text) {
    if (text.len > 0 && text.ptr[0] == ':')
        return shortcode_at_start(text);
    if (text.len == 0 || (unsigned char)text.ptr[0] < 0xE2)
        return (hf_str){text.ptr, 0};
    int32_t code_point;
    size_t len = decode(text, &code_point);
    utf8proc_category_t category = utf8proc_category(code_point);
    if (code_point == 0xFFFD ||
        (category != UTF8PROC_CATEGORY_SO && category != UTF8PROC_CATEGORY_SM))
        return (hf_str){text.ptr, 0};
    while (len < text.len) {
        size_t size = decode(hf_str_from(text, len), &code_point);
        if (!is_modifier(code_point))
            break;
        len += size;
    }
    return hf_str_slice(text, 0, len);
}

hf_str hf_symbol_at_end(hf_str text) {
    bool may_be_one = text.len > 0 && (text.ptr[text.len - 1] == ':' ||
                                       (unsigned char)text.ptr[text.len - 1] >= 0x80);
    for (size_t len = 3; may_be_one && len <= HF_MIN(text.len, LONGEST_PHRASE_BYTES / 2); len++) {
        hf_str tail = hf_str_from(text, text.len - len);
        if (hf_symbol_at_start(tail).len == len)
            return tail;
    }
    return hf_str_from(text, text.len);
}

hf_str hf_symbol_bare(hf_str symbol) {
    int32_t code_point;
    if (symbol.len == 0 || symbol.ptr[0] == ':')
        return symbol;
    return hf_str_slice(symbol, 0, decode(symbol, &code_point));
}
