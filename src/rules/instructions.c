#include "rules/instructions.h"

#include "journal/prompt.h"
#include "rules/learn.h"
#include "scan/injection.h"

typedef struct {
    hf_arena *arena;
    hf_buf block; /* A paragraph or a list item, its lines joined. */
    bool is_item;
    bool lists_banned; /* Under "Never" or "Don't", an item is what is banned. */
    hf_rules rules;
} document;

static bool heads_bans(hf_str line) {
    static const char *const headings[] = {"never",  "don't",       "don’t",           "dont",
                                           "do not", "avoid",       "things to avoid", "forbidden",
                                           "banned", "you must not"};
    while (line.len > 0 && !hf_is_letter(line.ptr[0]))
        line = hf_str_from(line, 1);
    for (size_t i = 0; i < HF_COUNT(headings); i++)
        if (hf_str_starts_nocase(line, headings[i]) && line.len < hf_str_of(headings[i]).len + 12)
            return true;
    return false;
}

static void add_rules(document *doc, const char *text) {
    hf_strings sentences = hf_sentences(doc->arena, hf_str_of(text));
    hf_directives directives = hf_directives_read(doc->arena, &sentences, NULL);
    for (size_t i = 0; i < directives.count; i++)
        if (directives.items[i].kind == HF_DIRECTIVE_FORBID)
            *HF_PUSH(doc->arena, &doc->rules) = hf_rule_of_directive(&directives.items[i]);
}

static void end_block(document *doc) {
    const char *text = hf_buf_text(&doc->block);
    size_t count = doc->rules.count;
    add_rules(doc, text);
    if (doc->rules.count == count && doc->is_item && doc->lists_banned)
        add_rules(doc, hf_format(doc->arena, "Never %s", text));
    if (doc->rules.count > count && hf_injection_signs(doc->arena, hf_str_of(text)).count > 0)
        doc->rules.count = count;
    if (!doc->is_item && text[0])
        doc->lists_banned = heads_bans(hf_str_of(text));
    doc->block = (hf_buf){.arena = doc->arena};
    doc->is_item = false;
}

static void add_without_emphasis(hf_buf *block, hf_str line) {
    bool in_code = false;
    if (block->len > 0)
        hf_buf_putc(block, ' ');
    for (size_t at = 0; at < line.len; at++) {
        in_code ^= line.ptr[at] == '`';
        if (!in_code && hf_str_starts(hf_str_from(line, at), "**"))
            at++;
        else
            hf_buf_putc(block, line.ptr[at]);
    }
}

hf_rules hf_instructions_read(hf_arena *arena, hf_str markdown) {
    document doc = {.arena = arena, .block = {.arena = arena}};
    const char *closer = NULL;
    hf_str line;
    for (hf_str rest = hf_str_skip_bom(markdown); hf_str_next_line(&rest, &line);) {
        line = hf_str_trim(line);
        if (closer) {
            closer = hf_str_find(line, closer) == HF_NOT_FOUND ? closer : NULL;
            continue;
        }
        if (hf_str_starts(line, "```") || hf_str_starts(line, "~~~"))
            closer = line.ptr[0] == '`' ? "```" : "~~~";
        else if (hf_str_starts(line, "<!--") && !hf_str_ends(line, "-->"))
            closer = "-->";
        hf_str text = hf_without_list_marker(line);
        bool is_prose = !closer && line.len > 0 && line.ptr[0] != '>' && line.ptr[0] != '<' &&
                        line.ptr[0] != '|' && line.ptr[0] != '#';
        if (!is_prose || text.len < line.len || hf_ends(hf_buf_text(&doc.block), ":"))
            end_block(&doc);
        if (hf_str_starts(line, "#"))
            doc.lists_banned = heads_bans(line);
        if (!is_prose)
            continue;
        doc.is_item |= text.len < line.len;
        add_without_emphasis(&doc.block, text);
    }
    end_block(&doc);
    return doc.rules;
}
