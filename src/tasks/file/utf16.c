#include "tasks/file/utf16.h"

#include <utf8proc.h>

enum {
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_BITS = 0x3FF,
    FIRST_PAIRED = 0x10000
};

static bool is_big_endian(hf_str bytes) {
    return hf_str_starts(bytes, "\xFE\xFF");
}

bool hf_utf16_has_mark(hf_str bytes) {
    return is_big_endian(bytes) || hf_str_starts(bytes, "\xFF\xFE");
}

static int32_t unit_at(hf_str bytes, size_t at, bool big_endian) {
    if (at + 1 >= bytes.len)
        return 0;
    const unsigned char *pair = (const unsigned char *)bytes.ptr + at;
    return big_endian ? pair[0] << 8 | pair[1] : pair[1] << 8 | pair[0];
}

bool hf_utf16_decode(hf_arena *arena, hf_str bytes, hf_str *text) {
    hf_buf out = {.arena = arena};
    bool big_endian = is_big_endian(bytes);
    for (size_t at = 0; at < bytes.len; at += 2) {
        int32_t code_point = unit_at(bytes, at, big_endian);
        if ((code_point & ~SURROGATE_BITS) == HIGH_SURROGATE) {
            at += 2;
            code_point = FIRST_PAIRED + ((code_point & SURROGATE_BITS) << 10) +
                         (unit_at(bytes, at, big_endian) & SURROGATE_BITS);
        }
        utf8proc_uint8_t encoded[4];
        utf8proc_ssize_t len = utf8proc_encode_char(code_point, encoded);
        hf_buf_add(&out, (hf_str){(const char *)encoded, (size_t)len});
    }
    *text = hf_buf_str(&out);
    return hf_str_equal(hf_utf16_encode(arena, *text, bytes), bytes);
}

static void add_unit(hf_buf *out, int32_t unit, bool big_endian) {
    hf_buf_putc(out, (char)(big_endian ? unit >> 8 : unit));
    hf_buf_putc(out, (char)(big_endian ? unit : unit >> 8));
}

hf_str hf_utf16_encode(hf_arena *arena, hf_str text, hf_str model) {
    hf_buf out = {.arena = arena};
    bool big_endian = is_big_endian(model);
    while (text.len > 0) {
        int32_t code_point;
        utf8proc_ssize_t len = utf8proc_iterate((const utf8proc_uint8_t *)text.ptr,
                                                (utf8proc_ssize_t)text.len, &code_point);
        text = hf_str_from(text, len > 0 ? (size_t)len : 1);
        if (len <= 0)
            code_point = 0xFFFD;
        if (code_point >= FIRST_PAIRED) {
            add_unit(&out, HIGH_SURROGATE | (code_point - FIRST_PAIRED) >> 10, big_endian);
            code_point = LOW_SURROGATE | (code_point & SURROGATE_BITS);
        }
        add_unit(&out, code_point, big_endian);
    }
    return hf_buf_str(&out);
}
