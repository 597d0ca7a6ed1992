/* str.h: slices for parsing, arena strings for records, and one growable buffer.
 * "Ignoring case" means ASCII case here; text.h knows Unicode. */
#pragma once

#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>

typedef struct {
    const char *ptr; /* Borrowed; may lack a NUL. */
    size_t len;
} hf_str;

#define HF_NOT_FOUND ((size_t)-1)
/* For printf's "%.*s". */
#define HF_STR_ARG(slice) (int)(slice).len, (slice).ptr

hf_str hf_str_of(const char *text);                         /* NULL gives the empty slice. */
hf_str hf_str_slice(hf_str text, size_t start, size_t end); /* Both ends are clamped. */
hf_str hf_str_from(hf_str text, size_t start);
hf_str hf_str_trim(hf_str text);
bool hf_str_equal(hf_str a, hf_str b);
bool hf_str_is(hf_str text, const char *word);
bool hf_str_is_nocase(hf_str text, const char *word);
bool hf_str_starts(hf_str text, const char *prefix);
bool hf_str_starts_nocase(hf_str text, const char *prefix);
bool hf_str_ends(hf_str text, const char *suffix);
size_t hf_str_find(hf_str text, const char *needle);
size_t hf_str_find_nocase(hf_str text, const char *needle);
/* Whether `word` is one of the space-separated `words`. */
bool hf_str_among(hf_str word, const char *words);
/* Takes the text before the next `separator` off `*rest`. False once `*rest` is empty. */
bool hf_str_next(hf_str *rest, char separator, hf_str *piece);
/* The same for lines, without their LF or CRLF. */
bool hf_str_next_line(hf_str *rest, hf_str *line);
hf_str hf_str_skip_bom(hf_str text);
/* Accepts only a whole decimal number that fits. */
bool hf_str_to_int(hf_str text, int64_t *value);
char *hf_str_copy(hf_arena *arena, hf_str text);

/* These accept NULL, which is empty and equals only NULL. */
bool hf_empty(const char *text);
bool hf_equal(const char *a, const char *b);
bool hf_starts(const char *text, const char *prefix);
bool hf_ends(const char *text, const char *suffix);
bool hf_contains(const char *text, const char *needle);
const char *hf_or(const char *text, const char *fallback);
char *hf_copy(hf_arena *arena, const char *text);
char *hf_format(hf_arena *arena, const char *format, ...) HF_PRINTF(2, 3);

typedef HF_LIST(const char *) hf_strings;

void hf_strings_add(hf_arena *arena, hf_strings *list, const char *text);
bool hf_strings_contain(const hf_strings *list, const char *text);
/* Returns whether `text` was new. Linear: for short lists. */
bool hf_strings_add_unique(hf_arena *arena, hf_strings *list, const char *text);
/* The pieces are trimmed, and empty ones dropped. */
hf_strings hf_strings_split(hf_arena *arena, hf_str text, char separator);
char *hf_strings_join(hf_arena *arena, const hf_strings *list, const char *separator);
void hf_strings_sort(hf_strings *list);

/* Start one with `hf_buf buf = {.arena = arena};`. */
typedef struct {
    hf_arena *arena;
    char *ptr;
    size_t len;
    size_t capacity;
} hf_buf;

void hf_buf_add(hf_buf *buf, hf_str text);
void hf_buf_puts(hf_buf *buf, const char *text);
void hf_buf_putc(hf_buf *buf, char byte);
void hf_buf_printf(hf_buf *buf, const char *format, ...) HF_PRINTF(2, 3);
void hf_buf_vprintf(hf_buf *buf, const char *format, va_list args) HF_PRINTF(2, 0);
void hf_buf_truncate(hf_buf *buf, size_t len);
const char *hf_buf_text(const hf_buf *buf); /* Ends in a NUL; never NULL. */
hf_str hf_buf_str(const hf_buf *buf);

static inline bool hf_is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool hf_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool hf_is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline bool hf_is_letter(char c) {
    return hf_is_upper(c) || (c >= 'a' && c <= 'z');
}

/* A letter, a digit, an underscore or part of a non-ASCII character. */
static inline bool hf_is_word(char c) {
    return hf_is_letter(c) || hf_is_digit(c) || c == '_' || (unsigned char)c >= 0x80;
}

static inline char hf_lower(char c) {
    return (char)(hf_is_upper(c) ? c - 'A' + 'a' : c);
}
