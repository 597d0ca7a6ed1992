/* fingerprint_spelling.h: one spelling for each token that has several. Each appends to `out`. */
#pragma once

#include "base/str.h"

/* The text between a string's quotes, the same whichever quotes those were. */
void hf_spell_string(hf_buf *out, hf_str content, bool is_raw);

/* In JavaScript every number is real, so `5.0` is `5`. */
void hf_spell_number(hf_buf *out, hf_str number, bool is_always_real);

/* Without the CR of each CRLF. */
void hf_spell_verbatim(hf_buf *out, hf_str text);

/* Lines without the indentation that all but the first share: a text block or block scalar. */
void hf_spell_block(hf_buf *out, hf_str text);

/* C-like text that no grammar has split, such as a macro's body, without layout or comments. */
void hf_spell_tokens(hf_buf *out, hf_str text);

/* Text between JSX tags, where white space around a line break is only layout. */
void hf_spell_jsx_text(hf_buf *out, hf_str text);
