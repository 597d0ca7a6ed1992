#include "memory/promote.h"

#include "base/id.h"
#include "base/text.h"
#include "memory/tags.h"

#include <string.h>

static const char BEGIN_MARK[] = "<!-- holdfast:begin -->";
static const char END_MARK[] = "<!-- holdfast:end -->";
static const char ID_OPENING[] = " <!-- ";
static const char ID_CLOSING[] = " -->";

/* Where `mark` stands at the start of a line, at or after `from`. */
static size_t find_mark(hf_str content, size_t from, const char *mark) {
    hf_str rest = hf_str_skip_bom(content);
    for (hf_str line; hf_str_next_line(&rest, &line);)
        if ((size_t)(line.ptr - content.ptr) >= from && hf_str_is(hf_str_trim(line), mark))
            return (size_t)(line.ptr - content.ptr);
    return HF_NOT_FOUND;
}

/* The text must not close the block, hide in a comment, or import a file with "@path". */
static void add_as_plain_text(hf_buf *out, const char *text) {
    hf_str rest = hf_str_of(text);
    for (size_t i = 0; i < rest.len; i++) {
        if (hf_str_starts(hf_str_from(rest, i), "<!--"))
            hf_buf_puts(out, "&lt;");
        else if (rest.ptr[i] == '@' && (i == 0 || rest.ptr[i - 1] == ' '))
            hf_buf_puts(out, "\\@");
        else
            hf_buf_putc(out, rest.ptr[i]);
    }
}

static void add_line(hf_buf *out, const hf_memory *memory, const char *line_end) {
    hf_arena *arena = out->arena;
    const char *text = hf_tags_read(arena, memory->text).bare_text;
    text = hf_text_one_line(arena, hf_str_of(text), SIZE_MAX);
    hf_buf_puts(out, "- ");
    add_as_plain_text(out, hf_text_printable(arena, hf_str_of(text)));
    hf_buf_printf(out, "%s%s%s%s", ID_OPENING, hf_id_short(arena, memory->id), ID_CLOSING,
                  line_end);
}

/* A line that someone else wrote, or whose memory is on another machine, is kept. So is an archived
 * one: it only went unrepeated. */
static bool is_outdated(hf_req *req, hf_db *db, hf_str line) {
    size_t at = hf_str_find(line, ID_OPENING);
    if (at == HF_NOT_FOUND || !hf_str_ends(line, ID_CLOSING))
        return false;
    hf_str id = hf_str_slice(line, at + strlen(ID_OPENING), line.len - strlen(ID_CLOSING));
    hf_memory memory;
    return id.len == HF_SHORT_ID_LENGTH &&
           hf_memory_find(req, db, hf_str_copy(&req->arena, id), &memory) == HF_OK &&
           memory.state != HF_MEMORY_ACTIVE && memory.state != HF_MEMORY_ARCHIVED &&
           memory.state != HF_MEMORY_MERGED;
}

const char *hf_promote(hf_req *req, hf_db *db, const char *name, hf_str content,
                       const hf_memories *memories) {
    const char *line_end = hf_str_find(content, "\r\n") == HF_NOT_FOUND ? "\n" : "\r\n";
    size_t begin = find_mark(content, 0, BEGIN_MARK);
    size_t end = find_mark(content, begin == HF_NOT_FOUND ? 0 : begin, END_MARK);
    if ((begin == HF_NOT_FOUND) != (end == HF_NOT_FOUND)) {
        hf_fail(&req->err, HF_ERR_INVALID,
                "%s lacks the line '%s'; put it back, or remove the other mark", name,
                begin == HF_NOT_FOUND ? BEGIN_MARK : END_MARK);
        return NULL;
    }
    hf_buf out = {.arena = &req->arena};
    hf_buf_add(&out, hf_str_slice(content, 0, begin));
    if (begin == HF_NOT_FOUND)
        hf_buf_printf(&out, "%s%s%s%s", content.len && !hf_str_ends(content, "\n") ? line_end : "",
                      content.len ? line_end : "", BEGIN_MARK, line_end);
    hf_str block = hf_str_slice(content, begin, end);
    for (hf_str rest = block, line; hf_str_next(&rest, '\n', &line);)
        if (!is_outdated(req, db, hf_str_trim(line)))
            hf_buf_printf(&out, "%.*s\n", HF_STR_ARG(line));
    for (size_t i = 0; i < memories->count; i++)
        if (!hf_contains(hf_buf_text(&out), hf_id_short(&req->arena, memories->items[i].id)))
            add_line(&out, &memories->items[i], line_end);
    if (end == HF_NOT_FOUND)
        hf_buf_printf(&out, "%s%s", END_MARK, line_end);
    hf_buf_add(&out, hf_str_from(content, end));
    return hf_buf_text(&out);
}
