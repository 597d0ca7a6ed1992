#include "tasks/file/markdown.h"

#include "base/text.h"

#include <string.h>

enum {
    TAB_COLUMNS = 4,
    CODE_INDENT = 4,
    MAX_HEADING_LEVEL = 6,
    MAX_NUMBER_DIGITS = 9
};

static const char WIDE_SPACES[][4] = {"\xC2\xA0", "\xE3\x80\x80", "\xE2\x80\x8B", "\xEF\xBB\xBF"};
static const char BULLETS[][4] = {"-", "*", "+", "•", "◦", "▪", "‣", "·", "–", "—", "・", "●"};

typedef struct {
    hf_markdown out;
    hf_str fence;       /* The marks that opened the code block that is being read. */
    const char *closer; /* What ends the HTML that is being hidden. */
    bool in_conflict;
    bool in_list;
    bool after_prose; /* An indented line after a gap is then code. */
} scanner;

/* A colour code, as text pasted from a terminal has them, counts as a space. */
static size_t colour_code_length(hf_str text) {
    size_t len = hf_str_starts(text, "\033[") ? 2 : 0;
    while (len && len < text.len && (hf_is_digit(text.ptr[len]) || text.ptr[len] == ';'))
        len++;
    return len && len < text.len && text.ptr[len] == 'm' ? len + 1 : 0;
}

static size_t space_at_start(hf_str text) {
    if (text.len > 0 && text.ptr[0] == '\033')
        return colour_code_length(text);
    if (text.len == 0 || (unsigned char)text.ptr[0] < 0x80)
        return text.len > 0 && hf_is_space(text.ptr[0]);
    for (size_t i = 0; i < HF_COUNT(WIDE_SPACES); i++)
        if (hf_str_starts(text, WIDE_SPACES[i]))
            return strlen(WIDE_SPACES[i]);
    return 0;
}

static size_t space_at_end(hf_str text) {
    for (size_t len = 3; len <= HF_MIN(text.len, 4) && text.ptr[text.len - 1] == 'm'; len++)
        if (colour_code_length(hf_str_from(text, text.len - len)) == len)
            return len;
    if (text.len == 0 || (unsigned char)text.ptr[text.len - 1] < 0x80)
        return text.len > 0 && hf_is_space(text.ptr[text.len - 1]);
    for (size_t i = 0; i < HF_COUNT(WIDE_SPACES); i++)
        if (hf_str_ends(text, WIDE_SPACES[i]))
            return strlen(WIDE_SPACES[i]);
    return 0;
}

hf_str hf_markdown_trim(hf_str text) {
    for (size_t len; (len = space_at_end(text));)
        text.len -= len;
    for (size_t len; (len = space_at_start(text));)
        text = hf_str_from(text, len);
    return text;
}

static bool is_emphasis(char c) {
    return c == '*' || c == '_' || c == '`';
}

hf_str hf_markdown_unwrap(hf_str text) {
    text = hf_markdown_trim(text);
    while (text.len > 0 && is_emphasis(text.ptr[0]))
        text = hf_str_from(text, 1);
    while (text.len > 0 && is_emphasis(text.ptr[text.len - 1]))
        text.len--;
    return hf_markdown_trim(text);
}

void hf_markdown_add_plain(hf_buf *out, hf_str text) {
    bool is_utf8 = hf_text_is_valid(text);
    bool in_code = false;
    size_t copied = 0;
    for (size_t at = 0; at < text.len; at++) {
        unsigned char byte = (unsigned char)text.ptr[at];
        in_code ^= byte == '`';
        bool is_bold = byte == '*' && !in_code && hf_str_starts(hf_str_from(text, at), "**") &&
                       !hf_str_starts(hf_str_from(text, at + 2), "/");
        bool is_escape = byte == '\\' && hf_str_starts(hf_str_from(text, at + 1), "|");
        bool is_latin = !is_utf8 && byte >= 0x80;
        bool is_no_break = byte == 0xC2 && hf_str_starts(hf_str_from(text, at), "\xC2\xA0");
        if (!is_bold && !is_escape && !is_latin && !is_no_break && byte != 0)
            continue;
        hf_buf_add(out, hf_str_slice(text, copied, at));
        if (is_no_break)
            hf_buf_putc(out, ' ');
        else if (is_latin && byte >= 0xA0)
            hf_buf_printf(out, "%c%c", 0xC0 | byte >> 6, 0x80 | (byte & 0x3F));
        at += is_bold || is_no_break;
        copied = at + 1;
    }
    hf_buf_add(out, hf_str_from(text, copied));
}

hf_cells hf_markdown_cells(hf_arena *arena, hf_str row) {
    hf_cells cells = {0};
    size_t start = hf_str_starts(row, "|");
    for (size_t at = start; at < row.len; at++) {
        if (row.ptr[at] == '\\') {
            at++;
        } else if (row.ptr[at] == '|') {
            *HF_PUSH(arena, &cells) = hf_str_slice(row, start, at);
            start = at + 1;
        }
    }
    if (start < row.len)
        *HF_PUSH(arena, &cells) = hf_str_from(row, start);
    return cells;
}

static size_t run_of(hf_str text, const char *set) {
    size_t len = 0;
    while (len < text.len && text.ptr[len] && strchr(set, text.ptr[len]))
        len++;
    return len;
}

static hf_line take_line(hf_str *rest, hf_str *line_end) {
    size_t len = 0;
    while (len < rest->len && rest->ptr[len] != '\n' && rest->ptr[len] != '\r')
        len++;
    hf_str after = hf_str_from(*rest, len);
    *line_end = hf_str_slice(after, 0, hf_str_starts(after, "\r\n") ? 2 : 1);
    hf_line line = {.whole = hf_str_slice(*rest, 0, len + line_end->len)};
    hf_str text = hf_str_slice(*rest, 0, len);
    *rest = hf_str_from(*rest, line.whole.len);
    for (size_t size; (size = space_at_start(text)) || hf_str_starts(text, ">");) {
        line.is_quoted |= size == 0;
        if (text.ptr[0] != '\033')
            line.indent += text.ptr[0] == '\t' ? TAB_COLUMNS - line.indent % TAB_COLUMNS : 1;
        text = hf_str_from(text, HF_MAX(size, 1));
    }
    line.text = hf_markdown_trim(text);
    return line;
}

/* "1.", "2)", "(3)", "4、" or "a)". */
static size_t number_length(hf_str text) {
    size_t start = hf_str_starts(text, "(");
    size_t digits = run_of(hf_str_from(text, start), "0123456789");
    if (digits == 0 && text.len > start && text.ptr[start] >= 'a' && text.ptr[start] <= 'z')
        digits = 1;
    hf_str after = hf_str_from(text, start + digits);
    if (digits == 0 || digits > MAX_NUMBER_DIGITS)
        return 0;
    if (hf_str_starts(after, "、"))
        return start + digits + strlen("、");
    return run_of(after, start ? ")" : ".)") == 1 ? start + digits + 1 : 0;
}

static size_t bullet_length(hf_str text) {
    size_t len = number_length(text);
    for (size_t i = 0; len == 0 && i < HF_COUNT(BULLETS); i++)
        if (text.ptr[0] == BULLETS[i][0] && hf_str_starts(text, BULLETS[i]))
            len = strlen(BULLETS[i]);
    hf_str after = hf_str_from(text, len);
    bool needs_no_space = hf_str_starts(after, "[") || hf_str_starts(text, "・") ||
                          hf_str_ends(hf_str_slice(text, 0, len), "、");
    return after.len == 0 || space_at_start(after) || needs_no_space ? len : 0;
}

static hf_str fence_of(hf_str text) {
    size_t len = HF_MAX(run_of(text, "`"), run_of(text, "~"));
    bool is_inline = len > 0 && memchr(text.ptr + len, text.ptr[0], text.len - len);
    return hf_str_slice(text, 0, len >= 3 && !is_inline ? len : 0);
}

static bool is_conflict_marker(scanner *in, hf_str whole) {
    if (run_of(whole, "<") == 7 && space_at_start(hf_str_from(whole, 7)))
        in->in_conflict = true;
    else if (run_of(whole, ">") == 7 && space_at_start(hf_str_from(whole, 7)))
        in->in_conflict = false;
    else if (!in->in_conflict || (run_of(whole, "=") != 7 && run_of(whole, "|") != 7))
        return false;
    if (!in->out.conflict_line)
        in->out.conflict_line = in->out.lines.count + 1;
    return true;
}

/* A comment that opens after a line's text hides only the lines that follow. */
static bool opens_hidden_html(scanner *in, hf_line *line) {
    size_t comment = hf_str_find(line->text, "<!--");
    bool in_code = comment != HF_NOT_FOUND && memchr(line->text.ptr, '`', comment);
    if (comment != HF_NOT_FOUND && !in_code &&
        hf_str_find(hf_str_from(line->text, comment), "-->") == HF_NOT_FOUND) {
        in->closer = "-->";
        line->text = hf_markdown_trim(hf_str_slice(line->text, 0, comment));
    }
    bool is_pre = hf_str_starts(line->text, "<pre");
    if (is_pre && hf_str_find(line->text, "</pre>") == HF_NOT_FOUND)
        in->closer = "</pre>";
    return comment == 0 || is_pre;
}

static bool is_hidden(scanner *in, hf_line *line, const hf_line *previous) {
    if (is_conflict_marker(in, line->whole))
        return true;
    if (in->fence.len) {
        hf_str fence = fence_of(line->text);
        if (fence.len >= in->fence.len && fence.len == line->text.len &&
            fence.ptr[0] == in->fence.ptr[0])
            in->fence.len = 0;
        return true;
    }
    if (in->closer) {
        if (hf_str_find(line->text, in->closer) != HF_NOT_FOUND)
            in->closer = NULL;
        return true;
    }
    if (line->text.len == 0)
        return false;
    if (line->indent >= CODE_INDENT && !line->is_quoted && !in->in_list && in->after_prose &&
        previous->kind != HF_LINE_TEXT)
        return true;
    in->fence = fence_of(hf_markdown_trim(hf_str_from(line->text, bullet_length(line->text))));
    return in->fence.len > 0 || opens_hidden_html(in, line);
}

static bool is_rule(hf_str text) {
    char set[] = {text.ptr[0], ' ', '\0'};
    return text.len >= 3 && run_of(text, "-*_=") > 0 && run_of(text, set) == text.len;
}

static bool read_heading(hf_line *line) {
    size_t level = run_of(line->text, "#");
    hf_str text = hf_str_from(line->text, level);
    /* People leave the space out after "##"; after one "#" that is a tag or a number. */
    if (level == 0 || level > MAX_HEADING_LEVEL || (level == 1 && !space_at_start(text)))
        return false;
    hf_str unclosed = text;
    while (hf_str_ends(unclosed, "#"))
        unclosed.len--;
    line->text = hf_markdown_trim(space_at_end(unclosed) ? unclosed : text);
    line->level = level;
    return true;
}

static hf_line_kind classify(scanner *in, hf_line *line, hf_line *previous) {
    if (is_hidden(in, line, previous))
        return HF_LINE_HIDDEN;
    hf_str text = line->text;
    if (text.len == 0)
        return HF_LINE_BLANK;
    if (read_heading(line))
        return HF_LINE_HEADING;
    if (is_rule(text)) {
        bool underlines = HF_MAX(run_of(text, "-"), run_of(text, "=")) == text.len;
        if (underlines && previous->kind == HF_LINE_TEXT && !in->in_list &&
            !memchr(previous->text.ptr, '|', previous->text.len) &&
            !memchr(previous->text.ptr, ':', previous->text.len)) {
            previous->kind = HF_LINE_HEADING;
            previous->level = text.ptr[0] == '=' ? 1 : 2;
        }
        return HF_LINE_RULE;
    }
    if (run_of(text, "|-: \t") == text.len && memchr(text.ptr, '|', text.len) &&
        memchr(text.ptr, '-', text.len) && previous->kind == HF_LINE_TEXT)
        return HF_LINE_DIVIDER;
    size_t bullet = bullet_length(text);
    if (bullet == 0)
        return HF_LINE_TEXT;
    line->text = hf_markdown_trim(hf_str_from(text, bullet));
    return HF_LINE_ITEM;
}

/* A file may also open with a rule, so front matter has to start with a key and to be closed. */
static size_t front_matter_lines(hf_str rest) {
    hf_str line_end;
    size_t count = 1;
    hf_str opener = take_line(&rest, &line_end).text;
    for (; opener.len == 0 && rest.len > 0; count++)
        opener = take_line(&rest, &line_end).text;
    if (!hf_str_is(opener, "---") && !hf_str_is(opener, "+++"))
        return 0;
    for (bool has_key = false; rest.len > 0;) {
        hf_str text = take_line(&rest, &line_end).text;
        count++;
        if (hf_str_equal(text, opener) || hf_str_is(text, "..."))
            return has_key ? count : 0;
        if (has_key || text.len == 0 || text.ptr[0] == '#')
            continue;
        has_key = hf_is_word(text.ptr[0]) &&
                  (memchr(text.ptr, ':', text.len) || memchr(text.ptr, '=', text.len));
        if (!has_key)
            return 0;
    }
    return 0;
}

hf_markdown hf_markdown_read(hf_arena *arena, hf_str text) {
    scanner in = {.out.line_end = hf_str_of("\n")};
    hf_str rest = hf_str_skip_bom(text);
    size_t front_matter = front_matter_lines(rest);
    hf_line start = {.kind = HF_LINE_BLANK};
    while (rest.len > 0) {
        size_t count = in.out.lines.count;
        hf_str line_end;
        hf_line line = take_line(&rest, &line_end);
        if (count == 0 && line_end.len > 0)
            in.out.line_end = line_end;
        if (count < front_matter) {
            is_conflict_marker(&in, line.whole);
            line.kind = HF_LINE_HIDDEN;
        } else {
            line.kind = classify(&in, &line, count ? &in.out.lines.items[count - 1] : &start);
        }
        if (line.kind != HF_LINE_BLANK && line.kind != HF_LINE_HIDDEN) {
            in.in_list = line.kind == HF_LINE_ITEM || (in.in_list && line.indent > 0);
            in.after_prose = line.kind == HF_LINE_TEXT && !hf_str_starts(line.text, "[");
        }
        *HF_PUSH(arena, &in.out.lines) = line;
    }
    return in.out;
}
