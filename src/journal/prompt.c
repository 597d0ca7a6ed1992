#include "journal/prompt.h"

#include "journal/paste.h"

#include <string.h>

enum {
    END_BYTES = 32 * 1024, /* People type before and after a long paste, not inside it. */
    MAX_QUOTATION_BYTES = 600,
    MAX_TAG_BYTES = 64,
    MAX_UNCLOSED_SEARCHES = 8
};

/* --- Sentences --- */

static bool ends_sentence(hf_str line, size_t at) {
    hf_str before = hf_str_slice(line, 0, at + 1);
    char mark = line.ptr[at];
    if ((unsigned char)mark >= 0x80)
        return hf_str_ends(before, "。") || hf_str_ends(before, "！") || hf_str_ends(before, "？");
    if ((mark != '.' && mark != '!' && mark != '?') || at == 0 || line.ptr[at - 1] == ' ')
        return false;
    return at + 1 < line.len && line.ptr[at + 1] == ' ' && !hf_str_ends(before, "e.g.") &&
           !hf_str_ends(before, "i.e.") && !hf_str_ends(before, " vs.") &&
           !hf_str_ends(before, "/...");
}

hf_str hf_without_list_marker(hf_str line) {
    static const char bullets[][6] = {"- ", "* ", "• ", "– ", "[ ] ", "[x] "};
    line = hf_str_trim(line);
    size_t digits = 0;
    while (digits < line.len && hf_is_digit(line.ptr[digits]))
        digits++;
    hf_str marker = hf_str_slice(line, digits, digits + 2);
    if (digits > 0 && (hf_str_is(marker, ". ") || hf_str_is(marker, ") ")))
        line = hf_str_from(line, digits + 2);
    for (size_t i = 0; i < HF_COUNT(bullets); i++)
        if (hf_str_starts(line, bullets[i]))
            line = hf_str_from(line, strlen(bullets[i]));
    return line;
}

/* The last byte of the inline code or quotation that opens at `at`, else `at`. */
static size_t span_end(hf_str line, size_t at) {
    const char *closer = NULL;
    if (line.ptr[at] == '`')
        closer = "`";
    else if (line.ptr[at] == '"')
        closer = "\"";
    else if (line.ptr[at] == "“"[0] && hf_str_starts(hf_str_from(line, at), "“"))
        closer = "”";
    size_t found = closer
                       ? hf_str_find(hf_str_slice(line, at + 1, at + MAX_QUOTATION_BYTES), closer)
                       : HF_NOT_FOUND;
    return found == HF_NOT_FOUND ? at : at + found + strlen(closer);
}

static void add_sentences(hf_arena *arena, hf_strings *sentences, hf_str line) {
    line = hf_without_list_marker(line);
    size_t start = 0;
    for (size_t at = 0; at < line.len; at++) {
        at = span_end(line, at);
        if (at + 1 < line.len && !ends_sentence(line, at))
            continue;
        hf_str sentence = hf_str_trim(hf_str_slice(line, start, at + 1));
        if (sentence.len > 0)
            hf_strings_add(arena, sentences, hf_str_copy(arena, sentence));
        start = at + 1;
    }
}

hf_strings hf_sentences(hf_arena *arena, hf_str text) {
    hf_strings sentences = {0};
    for (hf_str line; hf_str_next_line(&text, &line);)
        add_sentences(arena, &sentences, line);
    return sentences;
}

/* --- Blocks with a marked start and end --- */

typedef enum {
    LINE_BLANK,
    LINE_PROSE,
    LINE_MACHINE,
    LINE_MARKED, /* Stands for a whole fenced, quoted or tagged block. */
} line_kind;

typedef struct {
    hf_str text;
    line_kind kind;
} prompt_line;

typedef struct {
    hf_arena *arena;
    hf_str prompt;
    hf_str rest;
    size_t unclosed; /* Each search for a missing end reads all the rest, so they are counted. */
    HF_LIST(prompt_line) lines;
} reader;

static void add_line(reader *in, hf_str text, line_kind kind) {
    size_t offset = (size_t)(text.ptr - in->prompt.ptr);
    if (offset > END_BYTES && offset + text.len + END_BYTES < in->prompt.len)
        return;
    if (kind == LINE_PROSE && hf_str_trim(text).len == 0)
        kind = LINE_BLANK;
    else if (kind == LINE_PROSE && (text.len > END_BYTES || hf_line_is_machine_text(text)))
        kind = LINE_MACHINE;
    *HF_PUSH(in->arena, &in->lines) = (prompt_line){text, kind};
}

/* Continues after the first `closer` at or after `from`. False if there is none. */
static bool skip_past(reader *in, const char *from, const char *closer) {
    if (in->unclosed >= MAX_UNCLOSED_SEARCHES)
        return false;
    hf_str rest = hf_str_from(in->prompt, (size_t)(from - in->prompt.ptr));
    size_t found = hf_str_find(rest, closer);
    if (found == HF_NOT_FOUND) {
        in->unclosed++;
        return false;
    }
    in->rest = hf_str_from(rest, found + strlen(closer));
    return true;
}

static void skip_fence(reader *in, hf_str opening) {
    size_t length = 0;
    while (length < opening.len && opening.ptr[length] == opening.ptr[0])
        length++;
    char fence[MAX_TAG_BYTES] = {0};
    memset(fence, opening.ptr[0], HF_MIN(length, sizeof fence - 1));
    if (!skip_past(in, opening.ptr + length, fence))
        in->rest.len = 0;
}

/* Hosts name their tags with a dash or an underscore. Any other tag, in the middle of a line, is
 * more likely something that the user is talking about. */
static bool skip_tag(reader *in, hf_str opening, bool starts_line) {
    char closer[MAX_TAG_BYTES + 4] = "</";
    size_t length = 0;
    while (length + 1 < opening.len && length < MAX_TAG_BYTES &&
           (hf_is_word(opening.ptr[length + 1]) || opening.ptr[length + 1] == '-'))
        length++;
    memcpy(closer + 2, opening.ptr + 1, length);
    bool is_hosts =
        strpbrk(closer, "-_") || hf_starts(closer, "</holdfast") || hf_equal(closer, "</private");
    if (length == 0 || !hf_is_letter(opening.ptr[1]) || (!starts_line && !is_hosts))
        return false;
    closer[length + 2] = '>';
    if (skip_past(in, opening.ptr, closer))
        return true;
    if (starts_line && is_hosts)
        in->rest.len = 0;
    return starts_line && is_hosts;
}

/* Where a block opens in `line`, having skipped it; else HF_NOT_FOUND. */
static size_t skip_block(reader *in, hf_str line) {
    bool starts_line = true;
    for (size_t at = 0; at < line.len; at++) {
        char byte = line.ptr[at];
        hf_str here = {line.ptr + at, line.len - at};
        if (byte == '`' || byte == '~' || byte == '"') {
            if (here.len >= 3 && here.ptr[1] == byte && here.ptr[2] == byte) {
                skip_fence(in, here);
                return at;
            }
            bool stays_open =
                starts_line && byte == '"' && !memchr(here.ptr + 1, '"', here.len - 1);
            if (stays_open && skip_past(in, here.ptr + 1, "\""))
                return at;
        }
        if (byte == '<' && skip_tag(in, here, starts_line))
            return at;
        starts_line &= hf_is_space(byte);
    }
    return HF_NOT_FOUND;
}

static bool is_quoted(hf_str line) {
    line = hf_str_trim(line);
    return hf_str_starts(line, ">") || (hf_str_starts(line, "<") && hf_str_ends(line, ">")) ||
           (hf_str_starts(line, "\"") && hf_str_ends(line, "\"")) ||
           (hf_str_starts(line, "“") && hf_str_ends(line, "”"));
}

static void read_lines(reader *in) {
    while (in->rest.len > 0) {
        /* A bounded look for the line's end, since a line may hold any number of blocks. */
        hf_str window = hf_str_slice(in->rest, 0, END_BYTES + 1);
        hf_str after = window;
        hf_str line = {0};
        hf_str_next_line(&after, &line);
        in->rest = hf_str_from(in->rest, window.len - after.len);
        size_t block = hf_str_starts(line, ">") ? HF_NOT_FOUND : skip_block(in, line);
        if (block == HF_NOT_FOUND) {
            add_line(in, line, is_quoted(line) ? LINE_MARKED : LINE_PROSE);
            continue;
        }
        if (block > 0)
            add_line(in, hf_str_slice(line, 0, block), LINE_PROSE);
        add_line(in, hf_str_from(line, block), LINE_MARKED);
        if (in->rest.len > 0 && in->rest.ptr[0] == ' ')
            in->rest = hf_str_trim(in->rest);
    }
}

/* --- Pastes without marks --- */

static size_t skip_blanks(const reader *in, size_t at) {
    while (at < in->lines.count && in->lines.items[at].kind == LINE_BLANK)
        at++;
    return at;
}

static size_t paragraph_end(const reader *in, size_t at) {
    while (at < in->lines.count && in->lines.items[at].kind != LINE_BLANK &&
           in->lines.items[at].kind != LINE_MARKED)
        at++;
    return at;
}

/* Machine text takes the rest of its paragraph along, but for a last line in the user's voice. */
static size_t machine_text_end(const reader *in, size_t at) {
    size_t end = paragraph_end(in, at);
    const prompt_line *last = &in->lines.items[end - 1];
    return end - 1 > at && last->kind == LINE_PROSE && hf_line_is_personal(last->text) ? end - 1
                                                                                       : end;
}

/* An introduced document has no visible end, so only a closing remark counts as the user's. */
static size_t introduced_end(const reader *in, size_t at) {
    at = skip_blanks(in, at);
    if (at == in->lines.count || in->lines.items[at].kind == LINE_MARKED)
        return at;
    bool is_heading = hf_str_starts(in->lines.items[at].text, "#");
    for (size_t i = at, end = paragraph_end(in, at); i < end && !is_heading; i++)
        if (in->lines.items[i].kind == LINE_MACHINE)
            return machine_text_end(in, at);
    size_t last = in->lines.count - 1;
    while (last > at && in->lines.items[last].kind == LINE_BLANK)
        last--;
    bool is_remark = last > at && in->lines.items[last - 1].kind == LINE_BLANK &&
                     hf_line_is_personal(in->lines.items[last].text);
    return is_remark ? last : in->lines.count;
}

static bool is_heading(hf_str line) {
    return hf_str_starts(line, "## ") || hf_str_starts(line, "### ");
}

hf_strings hf_prompt_sentences(hf_arena *arena, const char *prompt) {
    hf_str text = hf_str_trim(hf_str_of(prompt));
    reader in = {.arena = arena, .prompt = text, .rest = text};
    hf_strings sentences = {0};
    if (hf_str_starts(text, "This session is being continued from a previous conversation"))
        return sentences;
    read_lines(&in);
    for (size_t at = 0; at < in.lines.count;) {
        const prompt_line *line = &in.lines.items[at];
        if (line->kind == LINE_MACHINE && !is_heading(line->text)) {
            at = machine_text_end(&in, at);
            continue;
        }
        at++;
        if (line->kind != LINE_PROSE)
            continue;
        add_sentences(arena, &sentences, line->text);
        if (hf_line_introduces_paste(line->text))
            at = introduced_end(&in, at);
    }
    return sentences;
}
