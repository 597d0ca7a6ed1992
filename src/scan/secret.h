/* secret.h: the two ways of finding a secret that redact.c combines. No regular expression is
 * used, since compiling one costs more than a tool hook can spare. */
#pragma once

#include "base/str.h"

typedef struct {
    size_t start;
    size_t end;       /* 0 if nothing was found. */
    const char *kind; /* Set only if the secret is unmistakable. */
} hf_secret;

/* A run of letters, digits, `_` and `-` in a text. */
typedef struct {
    hf_str text;
    size_t start;
    size_t end;
} hf_secret_word;

/* A secret that its shape gives away, at this word: a provider's token, a JWT, a private key, the
 * password of a URL. It starts no earlier than `floor`. */
hf_secret hf_secret_by_shape(hf_secret_word word, size_t floor);

/* A secret that this word announces: a variable, a flag, a header or a noun in a sentence. */
hf_secret hf_secret_by_name(hf_secret_word word);

/* Whether `value` only stands for a secret: `$TOKEN`, `<password>`, `your-key-here`. */
bool hf_secret_is_placeholder(hf_str value);

/* Whether `value` mixes letters with digits, or cases, as no word or identifier does. */
bool hf_secret_looks_random(hf_str value);

static inline bool hf_is_alphanumeric(char c) {
    return hf_is_letter(c) || hf_is_digit(c);
}

static inline bool hf_is_token_char(char c) {
    return hf_is_alphanumeric(c) || c == '_' || c == '-';
}

/* The byte at `at`, or NUL outside the text. */
static inline char hf_char_at(hf_str text, size_t at) {
    return (char)(at < text.len ? text.ptr[at] : '\0');
}
