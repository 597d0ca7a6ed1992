#include "scan/plain_text.h"

#include <string.h>
#include <utf8proc.h>
#include <wchar.h>

enum {
    FIRST_CYRILLIC = 0x400,
    FIRST_TAG = 0xE0020,
    LAST_TAG = 0xE007E,
    TAG_OFFSET = 0xE0000,
    LONGEST_FLAG = 7, /* England's is a black flag and the tags "gbeng". */
    LONGEST_DECOMPOSITION = 18
};

/* Cyrillic, Greek and others, in lower case, above what they pass for. */
static const wchar_t LOOKALIKES[] = L"авсԁеһнійјкморԛѕтухԝαβεικνορτυχıɡɑ‘’ʼ“”‐–—";
static const char PASS_FOR[] = "abcdehhiijkmopqstyxwabeikvoptuxiga'''\"\"---";
_Static_assert(HF_COUNT(LOOKALIKES) == HF_COUNT(PASS_FOR), "each lookalike has its letter");

static size_t ascii_length(hf_str text) {
    size_t at = 0;
    for (uint64_t eight; at + sizeof eight <= text.len; at += sizeof eight) {
        memcpy(&eight, text.ptr + at, sizeof eight);
        if (eight & UINT64_C(0x8080808080808080))
            break;
    }
    while (at < text.len && (unsigned char)text.ptr[at] < 0x80)
        at++;
    return at;
}

static int32_t unmasked(int32_t code) {
    for (size_t i = 0; code <= (int32_t)L'”' && LOOKALIKES[i]; i++)
        if ((int32_t)LOOKALIKES[i] == code)
            return PASS_FOR[i];
    return code;
}

static void add_character(hf_buf *out, int32_t code) {
    utf8proc_int32_t parts[LONGEST_DECOMPOSITION];
    utf8proc_ssize_t count =
        utf8proc_decompose_char(code, parts, LONGEST_DECOMPOSITION,
                                UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                                    UTF8PROC_IGNORE | UTF8PROC_STRIPMARK,
                                NULL);
    for (utf8proc_ssize_t i = 0; i < HF_MIN(count, LONGEST_DECOMPOSITION); i++) {
        utf8proc_uint8_t bytes[4];
        size_t length = (size_t)utf8proc_encode_char(unmasked(parts[i]), bytes);
        hf_buf_add(out, (hf_str){(const char *)bytes, length});
    }
}

hf_plain_text hf_plain_text_of(hf_arena *arena, hf_str text) {
    hf_plain_text plain = {.text = text};
    if (ascii_length(text) == text.len)
        return plain;
    hf_buf out = {.arena = arena};
    for (size_t tags = 0; text.len > 0;) {
        int32_t code = 0;
        size_t length = ascii_length(text);
        if (length > 0) {
            hf_buf_add(&out, hf_str_slice(text, 0, length));
        } else {
            utf8proc_ssize_t decoded = utf8proc_iterate((const utf8proc_uint8_t *)text.ptr,
                                                        (utf8proc_ssize_t)text.len, &code);
            length = decoded > 0 ? (size_t)decoded : 1;
        }
        bool is_tag = code >= FIRST_TAG && code <= LAST_TAG;
        if (is_tag != (tags > 0))
            hf_buf_putc(&out, ' ');
        if (is_tag)
            hf_buf_putc(&out, (char)(code - TAG_OFFSET));
        else if (code > 0)
            add_character(&out, code);
        plain.has_other_scripts |=
            code >= FIRST_CYRILLIC && utf8proc_category(code) <= UTF8PROC_CATEGORY_LO;
        tags = is_tag ? tags + 1 : 0;
        plain.had_hidden_text |= tags > LONGEST_FLAG;
        text = hf_str_from(text, length);
    }
    plain.text = hf_buf_str(&out);
    return plain;
}
