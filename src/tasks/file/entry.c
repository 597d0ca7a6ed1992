#include "tasks/file/entry.h"

#include "base/text.h"
#include "tasks/file/markdown.h"

#include <string.h>

enum {
    MAX_TITLE_BYTES = 1000,
    MAX_FIELD_BYTES = 400, /* Of one field, reason and all. */
    MAX_FIELDS = 24,
    MAX_TRAILING_WORDS = 5,
    BESIDE_TITLE = HF_WORD_LOOSE | HF_WORD_FIELD_ONLY,
    VALUE_FIELDS =
        HF_WORD_PRIORITY_FIELD | HF_WORD_DUE_FIELD | HF_WORD_AFTER_FIELD | HF_WORD_ID_FIELD,
};

static const char BRACKETS[][2][4] = {{"(", ")"}, {"[", "]"}, {"（", "）"}, {"【", "】"}};
static const char DASHES[][8] = {" - ", " -- ", " – ", " — ", " | ", " → ", " · "};

typedef struct {
    const hf_notation *notation;
    const hf_task_words *words;
    hf_task *task;
    hf_str rest;      /* What is left for the title. */
    const char *tags; /* Found among the fields after the title, and kept as part of it. */
} reader;

static void add_mark(reader *in, hf_mark mark, hf_str reason) {
    *HF_PUSH(in->words->arena, &in->task->marks) = mark;
    if (reason.len > 0 && mark.status != HF_TASK_DONE)
        in->task->reason = hf_text_repair(in->words->arena, reason);
    if (mark.status == HF_TASK_BLOCKED && hf_str_starts(reason, "by "))
        hf_field_apply(in->notation, in->task, HF_WORD_AFTER_FIELD, hf_str_from(reason, 3));
}

/* "due: 2026-03-09", "due 2026-03-09", "depends on T-1" or "📅 2026-03-09". */
static bool read_named_value(reader *in, hf_str text) {
    hf_str value = {0};
    unsigned name = hf_field_split(in->words, text, &value) & VALUE_FIELDS;
    if (name & HF_WORD_ID_FIELD && !hf_str_starts_nocase(text, "id"))
        return false;
    if (name)
        return hf_field_apply(in->notation, in->task, name, value);
    hf_str symbol = hf_symbol_at_start(text);
    name = hf_words_exact(in->words, hf_symbol_bare(symbol)) & VALUE_FIELDS;
    if (name)
        return hf_field_apply(in->notation, in->task, name, hf_str_from(text, symbol.len));
    for (size_t at = 0, spaces = 0; at < text.len && spaces < 2; at++) {
        if (text.ptr[at] != ' ')
            continue;
        spaces++;
        name = hf_words_classify(in->words, hf_str_slice(text, 0, at)) & VALUE_FIELDS;
        if (name & ~HF_WORD_ID_FIELD &&
            hf_field_apply(in->notation, in->task, name, hf_str_from(text, at)))
            return true;
    }
    return false;
}

static bool read_value(reader *in, hf_str text) {
    hf_priority priority = hf_field_priority(in->words, text);
    if (priority)
        in->task->priority = priority;
    return priority || read_named_value(in, text);
}

static bool read_status(reader *in, hf_str text, hf_mark_kind kind, hf_str whole) {
    hf_mark mark = {.kind = kind, .text = hf_markdown_unwrap(text), .whole = whole};
    hf_str value = {0};
    hf_str reason = {0};
    if (hf_field_split(in->words, mark.text, &value) & HF_WORD_STATUS_FIELD)
        return hf_field_apply(in->notation, in->task, HF_WORD_STATUS_FIELD, value);
    if (!hf_field_status(in->words, mark.text, BESIDE_TITLE, &mark.status, &reason))
        return false;
    add_mark(in, mark, reason);
    return true;
}

/* What stands in brackets or after a dash: a status with its reason, or a list of values. */
static bool read_group(reader *in, hf_str inside, hf_mark_kind kind, hf_str whole) {
    inside = hf_markdown_unwrap(inside);
    if (inside.len == 0 || inside.len > MAX_FIELD_BYTES)
        return false;
    if (read_status(in, inside, kind, whole) || read_value(in, inside))
        return true;
    hf_task before = *in->task;
    bool is_list = hf_str_find(inside, ",") != HF_NOT_FOUND;
    for (hf_str rest = inside, piece; is_list && hf_str_next(&rest, ',', &piece);)
        is_list = read_value(in, hf_markdown_trim(piece)) ||
                  (piece.ptr != inside.ptr &&
                   read_status(in, piece, kind, hf_between(piece.ptr - 1, hf_end_of(piece))));
    if (!is_list)
        *in->task = before;
    return is_list;
}

/* The first `len` bytes, with the colon or dash and the spaces that follow them. */
static hf_str with_separator(hf_str rest, size_t len) {
    hf_str after = hf_str_from(rest, len);
    if (hf_str_starts(after, ":") || hf_str_starts(after, ". "))
        after = hf_str_from(after, 1);
    for (size_t i = 0; i < HF_COUNT(DASHES); i++)
        if (hf_str_starts(after, DASHES[i]))
            after = hf_str_from(after, strlen(DASHES[i]));
    return hf_between(rest.ptr, hf_markdown_trim(after).ptr);
}

static size_t take_box_or_symbol(reader *in) {
    hf_task *task = in->task;
    hf_str box = task->marks.count ? hf_str_of("") : hf_box_at_start(in->rest);
    hf_str sign = box.len ? box : hf_symbol_at_start(in->rest);
    if (sign.len == 0)
        return 0;
    unsigned classes = hf_notation_classify(in->notation, sign);
    hf_mark mark = {.kind = box.len ? HF_MARK_BOX : HF_MARK_SYMBOL,
                    .status = classes & HF_WORD_STATUS ? hf_words_status(classes) : HF_TASK_OPEN,
                    .text = sign,
                    .whole = with_separator(in->rest, sign.len)};
    /* After an empty box, a tick or a cross is decoration: "[ ] ✅ Add tests". */
    bool decorates = task->marks.count > 0 && hf_task_is_closed(mark.status);
    if (box.len || (classes & HF_WORD_STATUS && !decorates))
        add_mark(in, mark, (hf_str){0});
    else if (classes & HF_WORD_PRIORITY)
        task->priority = hf_words_priority(classes);
    else
        return 0;
    return mark.whole.len;
}

/* A part that is set off by brackets, emphasis or backticks: its length, and what it holds. */
static size_t wrapped_at_start(hf_str text, hf_str *inside) {
    static const char wrappers[][2][4] = {{"**", "**"}, {"`", "`"},   {"(", ")"},
                                          {"[", "]"},   {"（", "）"}, {"【", "】"}};
    for (size_t i = 0; i < HF_COUNT(wrappers); i++) {
        if (text.ptr[0] != wrappers[i][0][0] || !hf_str_starts(text, wrappers[i][0]))
            continue;
        hf_str after = hf_str_from(text, strlen(wrappers[i][0]));
        size_t close = hf_str_find(hf_str_slice(after, 0, MAX_FIELD_BYTES), wrappers[i][1]);
        if (close == HF_NOT_FOUND)
            return 0;
        *inside = hf_str_slice(after, 0, close);
        return strlen(wrappers[i][0]) + close + strlen(wrappers[i][1]);
    }
    return 0;
}

static bool is_shouted(hf_str word) {
    for (size_t i = 0; i < word.len; i++)
        if (!hf_is_upper(word.ptr[i]) && word.ptr[i] != '-' && word.ptr[i] != '_' &&
            word.ptr[i] != ' ')
            return false;
    return word.len > 1;
}

static size_t take_id(reader *in, hf_str id, size_t len) {
    if (in->task->written_id || id.len == 0 || hf_field_id_length(in->words, id) != id.len)
        return 0;
    in->task->written_id = hf_str_copy(in->words->arena, id);
    in->task->id_text = with_separator(in->rest, len);
    return in->task->id_text.len;
}

static size_t take_wrapped(reader *in) {
    hf_str inside = {0};
    size_t len = wrapped_at_start(in->rest, &inside);
    if (len == 0 || hf_str_starts(hf_str_from(in->rest, len), "("))
        return 0;
    hf_str whole = with_separator(in->rest, len);
    bool is_label = hf_str_ends(inside, ":");
    inside.len -= is_label;
    if (inside.len > 2 && inside.ptr[0] == '[' && hf_str_ends(inside, "]"))
        inside = hf_str_slice(inside, 1, inside.len - 1);
    if (take_id(in, inside, len))
        return whole.len;
    if (in->rest.ptr[0] == '(' && inside.len == 1 && inside.ptr[0] >= 'A' && inside.ptr[0] <= 'D') {
        in->task->priority = HF_MIN(HF_PRIORITY_HIGH + inside.ptr[0] - 'A', HF_PRIORITY_LOW);
        return whole.len;
    }
    /* "**Open** the door" and "`done` flag" start their titles. */
    bool is_emphasis = in->rest.ptr[0] == '*' || in->rest.ptr[0] == '`';
    bool is_set_off = is_label || whole.len > len + 1 || is_shouted(inside) ||
                      inside.ptr[-1] == '[' || (inside.len == 2 && hf_is_digit(inside.ptr[1]));
    if (is_emphasis && !is_set_off)
        return 0;
    return read_group(in, inside, HF_MARK_WORD, whole) ? whole.len : 0;
}

/* "DONE", "Blocked:" or "P1", but not inside a quotation or code. */
static size_t take_keyword(reader *in) {
    if (hf_str_among(hf_str_slice(in->rest, 0, 1), "\" ' `"))
        return 0;
    hf_str head = hf_str_slice(in->rest, 0, 16);
    size_t len = hf_str_find(head, ": ");
    bool is_label =
        len != HF_NOT_FOUND && hf_words_classify(in->words, hf_str_slice(head, 0, len)) &
                                   (HF_WORD_STATUS | HF_WORD_PRIORITY);
    if (!is_label)
        len = hf_str_starts(head, "IN PROGRESS ") ? strlen("IN PROGRESS") : hf_str_find(head, " ");
    hf_str word = hf_str_slice(head, 0, len);
    bool is_priority = word.len == 2 && word.ptr[0] == 'P' && hf_is_digit(word.ptr[1]);
    if (len == HF_NOT_FOUND || !(is_label || is_priority || is_shouted(word)))
        return 0;
    hf_str whole = with_separator(in->rest, len);
    return read_group(in, word, HF_MARK_WORD, whole) ? whole.len : 0;
}

static bool take_from_front(reader *in) {
    size_t len = take_box_or_symbol(in);
    if (!len)
        len = take_wrapped(in);
    if (!len) {
        size_t bold = hf_str_starts(in->rest, "**") ? 2 : 0;
        hf_str text = hf_str_from(in->rest, bold);
        size_t id_len = hf_field_id_length(in->words, text);
        len = take_id(in, hf_str_slice(text, 0, id_len), bold + id_len);
    }
    if (!len)
        len = take_keyword(in);
    in->rest = hf_str_from(in->rest, len);
    return len > 0 && in->rest.len > 0;
}

/* The end of the text from `start` on, with the spaces and the dash before it. */
static hf_str tail_from(const reader *in, const char *start) {
    hf_str before = hf_between(in->rest.ptr, start);
    for (size_t i = 0; i < HF_COUNT(DASHES); i++)
        if (hf_str_ends(before, DASHES[i]))
            before.len -= strlen(DASHES[i]);
    return hf_between(hf_end_of(hf_markdown_trim(before)), hf_end_of(in->rest));
}

static const char *last_of(hf_str text, const char *needle) {
    const char *found = NULL;
    hf_str rest = hf_str_from(text, text.len - HF_MIN(text.len, MAX_FIELD_BYTES));
    /* Most titles lack a dash altogether, and memchr() is the quickest to say so. */
    if (rest.len == 0 || !memchr(rest.ptr, needle[needle[0] == ' '], rest.len))
        return NULL;
    for (size_t at; (at = hf_str_find(rest, needle)) != HF_NOT_FOUND;
         rest = hf_str_from(rest, at + 1))
        found = rest.ptr + at;
    return found;
}

static hf_str take_trailing_brackets(reader *in) {
    hf_str text = in->rest;
    while (hf_str_ends(text, "*") || hf_str_ends(text, "_") || hf_str_ends(text, "`"))
        text.len--;
    for (size_t i = 0; i < HF_COUNT(BRACKETS); i++) {
        const char *open = hf_str_ends(text, BRACKETS[i][1]) ? last_of(text, BRACKETS[i][0]) : NULL;
        if (!open || open == text.ptr)
            continue;
        hf_str inside =
            hf_between(open + strlen(BRACKETS[i][0]), hf_end_of(text) - strlen(BRACKETS[i][1]));
        /* A link's target or a call's arguments. */
        if (i < 2 && open[-1] != ' ' && (open[-1] == ']' || hf_is_letter(open[-1])))
            continue;
        for (size_t marks = in->rest.len - text.len; marks > 0 && open > text.ptr; marks--)
            open -= open[-1] == '*' || open[-1] == '_' || open[-1] == '`';
        hf_str whole = tail_from(in, open);
        bool is_id = !in->task->written_id && inside.len > 0 && inside.ptr[0] != '#' &&
                     hf_field_id_length(in->words, inside) == inside.len;
        if (is_id)
            in->task->written_id = hf_str_copy(in->words->arena, inside);
        if (is_id || read_group(in, inside, HF_MARK_NOTE, whole))
            return whole;
    }
    return (hf_str){0};
}

/* `text` starts with a symbol: "⏫", "✅", "✅ done" or "✅ 2026-03-09". */
static bool read_symbol(reader *in, hf_str text, hf_str whole) {
    hf_str symbol = hf_symbol_at_start(text);
    hf_str after = hf_markdown_trim(hf_str_from(text, symbol.len));
    unsigned classes = symbol.len ? hf_notation_classify(in->notation, symbol) : 0;
    if (!(classes & HF_WORD_STATUS))
        return classes && read_value(in, text);
    hf_mark mark = {HF_MARK_NOTE, hf_words_status(classes), text, whole};
    bool has_date = hf_field_date(in->words, after) != 0;
    if (after.len > 0 && !has_date)
        return read_status(in, after, HF_MARK_NOTE, whole);
    /* An hourglass with a date is a day to start on. */
    if (!has_date || hf_task_is_closed(mark.status))
        add_mark(in, mark, (hf_str){0});
    return true;
}

/* "@done", "@due(2026-03-09)", "#p1" or "!high". */
static bool read_tag(reader *in, hf_str tag, hf_str whole) {
    hf_str name = hf_str_from(tag, 1);
    size_t open = hf_str_find(name, "(");
    if (open != HF_NOT_FOUND) {
        unsigned field = hf_words_classify(in->words, hf_str_slice(name, 0, open)) & VALUE_FIELDS;
        if (field)
            return hf_field_apply(in->notation, in->task, field,
                                  hf_str_slice(name, open + 1, name.len - 1));
    }
    if (read_group(in, hf_str_slice(name, 0, open), HF_MARK_NOTE, whole))
        return true;
    in->tags = hf_format(in->words->arena, " %.*s%s", HF_STR_ARG(tag), in->tags);
    return true;
}

static bool read_trailing(reader *in, hf_str text, size_t words) {
    bool has_digit = hf_is_digit(text.ptr[text.len - 1]);
    if ((unsigned char)text.ptr[0] >= 0x80 || text.ptr[0] == ':')
        return read_symbol(in, text, tail_from(in, text.ptr));
    if (words == 1 && text.len > 1 && (*text.ptr == '@' || *text.ptr == '#' || *text.ptr == '!'))
        return read_tag(in, text, tail_from(in, text.ptr));
    if (words == 1 && text.len == 2 && text.ptr[0] == 'P' && has_digit)
        return read_value(in, text);
    if (words == 1 && is_shouted(hf_markdown_unwrap(text)) && text.ptr[0] == '*')
        return read_status(in, text, HF_MARK_NOTE, tail_from(in, text.ptr));
    if (words == 1 && hf_str_starts_nocase(text, "status:"))
        return read_status(in, text, HF_MARK_NOTE, text);
    /* Without brackets, "retry after 3" is a title. */
    bool is_named =
        memchr(text.ptr, ':', text.len) ||
        (has_digit && (hf_str_starts_nocase(text, "due ") || hf_str_starts_nocase(text, "by ")));
    return is_named && read_named_value(in, text);
}

static hf_str take_trailing_words(reader *in) {
    hf_str rest = in->rest;
    size_t words = 0;
    for (size_t at = rest.len - 1; at > 1 && words < MAX_TRAILING_WORDS; at--)
        if (rest.ptr[at - 1] == ' ' && rest.ptr[at] != ' ' &&
            read_trailing(in, hf_str_from(rest, at), ++words))
            return tail_from(in, rest.ptr + at);
    hf_str symbol = hf_symbol_at_end(rest);
    if (symbol.len > 0 && symbol.len < rest.len && read_symbol(in, symbol, symbol))
        return symbol;
    return (hf_str){0};
}

static hf_str take_after_dash(reader *in) {
    for (size_t i = 0; i < HF_COUNT(DASHES); i++) {
        const char *dash = last_of(in->rest, DASHES[i]);
        if (!dash || dash == in->rest.ptr)
            continue;
        hf_str whole = hf_between(dash, hf_end_of(in->rest));
        if (read_group(in, hf_str_from(whole, strlen(DASHES[i])), HF_MARK_NOTE, whole))
            return whole;
    }
    return (hf_str){0};
}

static bool take_from_back(reader *in) {
    const char *comment = hf_str_ends(in->rest, "-->") ? last_of(in->rest, "<!--") : NULL;
    hf_str taken = comment ? tail_from(in, comment) : take_trailing_brackets(in);
    if (comment && taken.len >= strlen("<!---->"))
        read_named_value(in, hf_markdown_trim(hf_between(comment + 4, hf_end_of(taken) - 3)));
    if (taken.len == 0)
        taken = take_after_dash(in);
    if (taken.len == 0)
        taken = take_trailing_words(in);
    in->rest.len -= taken.len;
    return taken.len > 0 && in->rest.len > 0;
}

/* A title that is struck out in part, "~~Redis~~ Valkey", was only corrected. */
static bool take_strike(reader *in) {
    hf_str after = hf_str_from(in->rest, 2);
    size_t close = hf_str_starts(in->rest, "~~") ? hf_str_find(after, "~~") : HF_NOT_FOUND;
    if (close == HF_NOT_FOUND)
        return false;
    hf_str remark = hf_markdown_trim(hf_str_from(after, close + 2));
    hf_str struck = hf_str_slice(after, 0, close);
    if (remark.len > 0 && hf_is_letter(remark.ptr[0]) && hf_str_find(struck, " ") == HF_NOT_FOUND)
        return false;
    const hf_mark *box = hf_task_mark(in->task, HF_MARK_BOX);
    hf_task_status status = box && box->status != HF_TASK_DONE ? HF_TASK_CANCELLED : HF_TASK_DONE;
    hf_str ends[] = {hf_str_slice(in->rest, 0, 2), hf_str_slice(after, close, close + 2)};
    for (size_t i = 0; i < HF_COUNT(ends); i++)
        add_mark(in, (hf_mark){HF_MARK_STRIKE, status, ends[i], ends[i]}, (hf_str){0});
    in->rest = hf_markdown_trim(struck);
    return in->rest.len > 0;
}

static void take_all(reader *in, bool (*take)(reader *)) {
    for (size_t count = 0; count < MAX_FIELDS && in->rest.len > 0 && take(in);)
        count++;
}

static void set_title(reader *in, const char *start) {
    hf_arena *arena = in->words->arena;
    hf_buf title = {.arena = arena};
    if (memchr(in->rest.ptr, '\033', in->rest.len))
        in->rest = hf_str_of(hf_text_printable(arena, in->rest));
    if (start)
        hf_buf_printf(&title, "%s ", start);
    hf_markdown_add_plain(&title, in->rest);
    size_t untagged = title.len;
    hf_markdown_add_plain(&title, hf_str_of(in->tags));
    in->task->title = hf_text_one_line(arena, hf_buf_str(&title), MAX_TITLE_BYTES);
    in->task->key =
        hf_words_normalise(
            arena, hf_text_head(hf_str_slice(hf_buf_str(&title), 0, untagged), MAX_TITLE_BYTES))
            .ptr;
}

void hf_entry_read(const hf_notation *notation, hf_str text, hf_task *task) {
    task->text = hf_markdown_trim(text);
    reader in = {notation, notation->words, task, task->text, ""};
    take_all(&in, take_from_front);
    take_all(&in, take_from_back);
    if (take_strike(&in)) {
        take_all(&in, take_from_front);
        take_all(&in, take_from_back);
    }
    set_title(&in, NULL);
}

void hf_entry_continue(const hf_notation *notation, hf_str text, hf_task *task) {
    reader in = {notation, notation->words, task, text, ""};
    take_all(&in, take_from_back);
    set_title(&in, task->title);
}
