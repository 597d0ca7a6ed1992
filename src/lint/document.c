#include "lint/document.h"

#include "journal/prompt.h"

#include <string.h>

enum {
    MAX_LABEL_BYTES = 40
};

static const char MUTE_COMMENT[] = "<!-- lint-ignore -->";

typedef struct {
    hf_arena *arena;
    hf_document *document;
    hf_passage open; /* Its `line` is 0 between passages. */
    hf_buf text;
    hf_str fence; /* The marks that opened the present block of code. */
    bool in_comment;
    const char *heading;
    const char *lead;
} reader;

int hf_passage_line(const hf_passage *passage, const char *at) {
    int line = passage->line;
    for (const char *c = passage->text; c < at; c++)
        line += *c == '\n';
    return line;
}

static size_t run_length(hf_str text, char mark) {
    size_t length = 0;
    while (length < text.len && text.ptr[length] == mark)
        length++;
    return length;
}

bool hf_next_code_span(hf_str *rest, hf_str *span) {
    size_t start = hf_str_find(*rest, "`");
    if (start == HF_NOT_FOUND)
        return false;
    size_t marks = run_length(hf_str_from(*rest, start), '`');
    hf_str inside = hf_str_from(*rest, start + marks);
    size_t end = hf_str_find(inside, marks == 1 ? "`" : "``");
    if (end == HF_NOT_FOUND)
        return false;
    *span = hf_str_trim(hf_str_slice(inside, 0, end));
    *rest = hf_str_from(inside, end + marks);
    return true;
}

hf_str hf_front_matter(hf_str content) {
    size_t end = hf_str_find(content, "\n---");
    bool opens = hf_str_starts(content, "---\n") || hf_str_starts(content, "---\r\n");
    return hf_str_slice(content, 0, opens && end != HF_NOT_FOUND ? end + strlen("\n---") : 0);
}

static const char *without_label(const char *sentence) {
    const char *colon = strstr(sentence, ": ");
    const char *code = strchr(sentence, '`');
    bool has_label = colon && colon - sentence <= MAX_LABEL_BYTES && (!code || code > colon);
    return has_label ? colon + 2 : sentence;
}

static void add_statements(reader *in, const hf_passage *passage) {
    char *flat = hf_copy(in->arena, passage->text);
    for (char *at = flat; (at = strchr(at, '\n'));)
        *at = ' ';
    hf_strings sentences = hf_sentences(in->arena, hf_str_of(flat));
    const char *at = flat;
    int line = passage->line;
    for (size_t i = 0; i < sentences.count; i++) {
        const char *sentence = sentences.items[i];
        for (const char *start = strstr(at, sentence); start && at < start; at++)
            line += passage->text[at - flat] == '\n';
        *HF_PUSH(in->arena, &in->document->statements) =
            (hf_statement){sentence, without_label(sentence), line, in->document->passages.count};
    }
}

static void close_passage(reader *in) {
    hf_passage passage = in->open;
    if (passage.line == 0)
        return;
    passage.text = hf_buf_text(&in->text);
    if (passage.kind == HF_PASSAGE_HEADING) {
        in->heading = passage.text;
        in->lead = "";
    }
    passage.heading = in->heading;
    passage.lead = passage.kind == HF_PASSAGE_PARAGRAPH ? "" : in->lead;
    if (passage.kind == HF_PASSAGE_PARAGRAPH)
        in->lead = hf_ends(passage.text, ":") ? passage.text : "";
    if (passage.kind == HF_PASSAGE_PARAGRAPH || passage.kind == HF_PASSAGE_ITEM)
        add_statements(in, &passage);
    *HF_PUSH(in->arena, &in->document->passages) = passage;
    in->open = (hf_passage){0};
}

static void open_passage(reader *in, hf_passage_kind kind, int line) {
    close_passage(in);
    in->open = (hf_passage){.kind = kind, .line = line};
    in->text = (hf_buf){.arena = in->arena};
}

/* Without comments and emphasis. */
static hf_str visible_text(reader *in, hf_str line) {
    hf_buf text = {.arena = in->arena};
    bool in_code = false;
    for (size_t at = 0; at < line.len; at++) {
        hf_str rest = hf_str_from(line, at);
        if (in->in_comment) {
            in->in_comment = !hf_str_starts(rest, "-->");
            at += in->in_comment ? 0 : 2;
        } else if (!in_code && hf_str_starts(rest, "<!--")) {
            in->in_comment = true;
        } else if (!in_code && hf_str_starts(rest, "**")) {
            at++;
        } else {
            in_code ^= line.ptr[at] == '`';
            hf_buf_putc(&text, line.ptr[at]);
        }
    }
    return hf_str_trim(hf_buf_str(&text));
}

static bool opens_fence(reader *in, hf_str line) {
    line = hf_without_list_marker(line);
    size_t marks = HF_MAX(run_length(line, '`'), run_length(line, '~'));
    hf_str language = hf_str_trim(hf_str_from(line, marks));
    if (in->in_comment || marks < 3 || hf_str_find(language, "`") != HF_NOT_FOUND)
        return false;
    bool is_shell = language.len == 0 || hf_str_among(language, "sh bash zsh shell console");
    open_passage(in, is_shell ? HF_PASSAGE_SHELL : HF_PASSAGE_CODE, in->document->lines + 1);
    in->fence = hf_str_slice(line, 0, marks);
    return true;
}

static void read_fenced(reader *in, hf_str line) {
    hf_str marks = hf_str_trim(line);
    if (marks.len >= in->fence.len && run_length(marks, in->fence.ptr[0]) == marks.len) {
        in->fence.len = 0;
        close_passage(in);
    } else {
        hf_buf_printf(&in->text, "%.*s\n", HF_STR_ARG(line));
    }
}

static void read_prose(reader *in, hf_str raw) {
    int number = in->document->lines;
    hf_str line = visible_text(in, raw);
    size_t hashes = run_length(line, '#');
    bool is_ruler = run_length(line, '-') == line.len || run_length(line, '=') == line.len;
    if (is_ruler) {
        if (line.len > 0 && in->open.kind == HF_PASSAGE_PARAGRAPH)
            in->open.kind = HF_PASSAGE_HEADING;
        close_passage(in);
        return;
    }
    hf_str text = hf_without_list_marker(line);
    bool is_heading = hashes > 0 && hf_str_starts(hf_str_from(line, hashes), " ");
    if (is_heading) {
        open_passage(in, HF_PASSAGE_HEADING, number);
        text = hf_str_trim(hf_str_from(line, hashes));
    } else if (line.ptr[0] == '|' || line.ptr[0] == '>') {
        open_passage(in, line.ptr[0] == '|' ? HF_PASSAGE_ROW : HF_PASSAGE_CODE, number);
    } else if (text.len < line.len) {
        open_passage(in, HF_PASSAGE_ITEM, number);
        in->open.is_nested = run_length(raw, ' ') >= 2 || raw.ptr[0] == '\t';
    } else if (in->open.line &&
               (in->open.kind == HF_PASSAGE_PARAGRAPH || in->open.kind == HF_PASSAGE_ITEM)) {
        hf_buf_putc(&in->text, '\n');
    } else {
        open_passage(in, HF_PASSAGE_PARAGRAPH, number);
    }
    hf_buf_add(&in->text, text);
}

void hf_document_parse(hf_arena *arena, hf_document *document) {
    reader in = {.arena = arena, .document = document, .heading = "", .lead = ""};
    const char *body = document->content.ptr + hf_front_matter(document->content).len;
    for (hf_str rest = document->content, line; hf_str_next_line(&rest, &line);) {
        document->lines++;
        if (hf_str_find(line, MUTE_COMMENT) != HF_NOT_FOUND)
            *HF_PUSH(arena, &document->muted_lines) =
                document->lines + hf_str_is(hf_str_trim(line), MUTE_COMMENT);
        if (in.fence.len > 0)
            read_fenced(&in, line);
        else if (line.ptr >= body && !opens_fence(&in, line))
            read_prose(&in, line);
    }
    close_passage(&in);
}
