#include "code/fingerprint_spelling.h"

#include <string.h>

static bool is_one_of(char c, const char *set) {
    return c != '\0' && strchr(set, c);
}

static char at(hf_str text, size_t index) {
    return (char)(index < text.len ? text.ptr[index] : '\0');
}

static char last_written(const hf_buf *out) {
    return at(hf_buf_str(out), out->len - 1);
}

void hf_spell_verbatim(hf_buf *out, hf_str text) {
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] != '\r' || (i + 1 < text.len && text.ptr[i + 1] != '\n'))
            hf_buf_putc(out, text.ptr[i]);
}

/* Writes the escape sequence whose letter is at `index`, and returns its last index. */
static size_t spell_escape(hf_buf *out, hf_str text, size_t index) {
    char letter = text.ptr[index];
    if (letter == '\r' && at(text, index + 1) == '\n')
        return index + 1;
    if (letter == '\n')
        return index;
    if (!is_one_of(letter, "'\""))
        hf_buf_putc(out, '\\');
    hf_buf_putc(out, letter);
    size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    for (; digits > 0 && is_one_of(hf_lower(at(text, index + 1)), "0123456789abcdef"); digits--)
        hf_buf_putc(out, hf_lower(text.ptr[++index]));
    return index;
}

void hf_spell_string(hf_buf *out, hf_str content, bool is_raw) {
    for (size_t i = 0; i < content.len; i++) {
        char c = content.ptr[i];
        if (c == '\\' && is_raw)
            hf_buf_puts(out, "\\\\");
        else if (c == '\\' && i + 1 < content.len)
            i = spell_escape(out, content, i + 1);
        else if (c != '\r' || at(content, i + 1) != '\n')
            hf_buf_putc(out, c);
    }
}

void hf_spell_number(hf_buf *out, hf_str number, bool is_always_real) {
    bool is_decimal = !hf_str_starts_nocase(number, "0x");
    if (at(number, 0) == '.')
        hf_buf_putc(out, '0');
    for (size_t i = 0; i < number.len; i++) {
        char c = hf_lower(number.ptr[i]);
        if (c != '+')
            hf_buf_putc(out, c);
        if (c != '.' || !is_decimal)
            continue;
        while (hf_is_digit(at(number, i + 1)))
            hf_buf_putc(out, number.ptr[++i]);
        while (last_written(out) == '0')
            hf_buf_truncate(out, out->len - 1);
        if (is_always_real && last_written(out) == '.')
            hf_buf_truncate(out, out->len - 1);
    }
}

static size_t indentation(hf_str line) {
    size_t count = 0;
    while (hf_is_space(at(line, count)))
        count++;
    return count;
}

void hf_spell_block(hf_buf *out, hf_str text) {
    hf_str line = {0};
    hf_str_next_line(&text, &line);
    hf_buf_add(out, hf_str_trim(line));
    size_t shared = SIZE_MAX;
    for (hf_str rest = text; hf_str_next_line(&rest, &line);)
        if (indentation(line) < line.len)
            shared = HF_MIN(shared, indentation(line));
    while (hf_str_next_line(&text, &line)) {
        hf_buf_putc(out, '\n');
        hf_buf_add(out, hf_str_from(line, shared));
    }
}

/* The length of the space, comment or line continuation that `text` starts with. */
static size_t layout_length(hf_str text) {
    if (hf_is_space(at(text, 0)) || (at(text, 0) == '\\' && is_one_of(at(text, 1), "\r\n")))
        return 1;
    const char *closer = hf_str_starts(text, "/*") ? "*/" : hf_str_starts(text, "//") ? "\n" : NULL;
    if (!closer)
        return 0;
    size_t end = hf_str_find(hf_str_from(text, 2), closer);
    return end == HF_NOT_FOUND ? text.len : 2 + end + strlen(closer);
}

static size_t quoted_length(hf_str text) {
    size_t end = 1;
    while (end < text.len && text.ptr[end] != text.ptr[0])
        end += text.ptr[end] == '\\' ? 2 : 1;
    return HF_MIN(end + 1, text.len);
}

static bool would_fuse(char left, char right) {
    return (hf_is_word(left) && hf_is_word(right)) || (left == right && is_one_of(left, "+-&"));
}

void hf_spell_tokens(hf_buf *out, hf_str text) {
    bool after_layout = false;
    while (text.len > 0) {
        size_t length = layout_length(text);
        if (length > 0) {
            after_layout = true;
        } else {
            char first = text.ptr[0];
            length = is_one_of(first, "'\"") ? quoted_length(text) : 1;
            if (after_layout && would_fuse(last_written(out), first))
                hf_buf_putc(out, ' ');
            /* Adjacent strings are one string, however a formatter splits them. */
            bool continues_string = first == '"' && last_written(out) == '"';
            hf_buf_truncate(out, out->len - continues_string);
            hf_buf_add(out, hf_str_slice(text, continues_string, length));
            after_layout = false;
        }
        text = hf_str_from(text, length);
    }
}

void hf_spell_jsx_text(hf_buf *out, hf_str text) {
    for (size_t i = 0; i < text.len;) {
        size_t blanks = indentation(hf_str_from(text, i));
        if (blanks == 0) {
            hf_buf_putc(out, text.ptr[i++]);
            continue;
        }
        bool is_at_edge = i == 0 || i + blanks == text.len;
        bool is_layout = is_at_edge && memchr(text.ptr + i, '\n', blanks);
        if (!is_layout && last_written(out) != ' ')
            hf_buf_putc(out, ' ');
        i += blanks;
    }
}
