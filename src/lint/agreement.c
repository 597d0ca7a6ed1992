/* agreement.c: statements that repeat or contradict each other, a memory or a rule. */
#include "lint/checks.h"

#include "base/id.h"
#include "base/text.h"
#include "memory/claim/compare.h"
#include "memory/weigh.h"
#include "rules/instructions.h"

enum {
    MAX_COMPARED = 1500, /* Each is compared with each. */
    MIN_WORDS = 3,
    MIN_REPEATED_FACT_WORDS = 8
};

typedef struct {
    const hf_document *document;
    const hf_statement *statement;
    const hf_passage *passage;
    const char *wording; /* Without case, marks and spacing. */
    size_t words;
    bool is_instruction;
    hf_claims claims;
} assertion;

typedef HF_LIST(assertion) assertions;

static void read_wording(hf_arena *arena, assertion *it) {
    hf_buf wording = {.arena = arena};
    const char *text = hf_text_fold(arena, hf_str_of(it->statement->text));
    for (const char *at = text; *at; at++) {
        it->words += *at == ' ' || !at[1];
        if (!hf_is_space(*at) && *at != '`' && (at[1] || hf_is_word(*at)))
            hf_buf_putc(&wording, *at);
    }
    it->wording = hf_buf_text(&wording);
}

/* What leans on the line above it, or is listed under "Don't", says nothing on its own. */
static bool stands_alone(hf_lint *lint, const assertion *it) {
    return it->words >= MIN_WORDS && !it->passage->is_nested &&
           !hf_lint_matches(lint, "leaning", it->statement->text) &&
           !hf_lint_matches(lint, "list-of-bans", it->passage->lead) &&
           !hf_lint_matches(lint, "list-of-bans", it->passage->heading);
}

static assertions read_assertions(hf_lint *lint) {
    hf_arena *arena = &lint->req->arena;
    assertions all = {0};
    for (size_t i = 0; i < lint->documents.count; i++) {
        const hf_document *document = lint->documents.items[i];
        for (size_t j = 0; j < document->statements.count && all.count < MAX_COMPARED; j++) {
            const hf_statement *statement = &document->statements.items[j];
            assertion it = {.document = document,
                            .statement = statement,
                            .passage = &document->passages.items[statement->passage],
                            .is_instruction = hf_lint_is_instruction(lint, document, statement)};
            read_wording(arena, &it);
            if (!stands_alone(lint, &it))
                continue;
            it.claims = hf_claims_read(hf_weigh_vocabulary(lint->req), statement->text);
            *HF_PUSH(arena, &all) = it;
        }
    }
    return all;
}

/* Under "Adding a route" or "Frontend", a statement is about that alone. */
static bool is_general(hf_lint *lint, const assertion *it) {
    return !hf_lint_matches(lint, "narrow-section", it->passage->heading) &&
           !hf_lint_matches(lint, "narrow-section", it->passage->lead);
}

static bool share_subject(hf_lint *lint, const assertion *a, const assertion *b) {
    bool are_neighbours = hf_equal(a->passage->heading, b->passage->heading) &&
                          hf_equal(a->passage->lead, b->passage->lead);
    return are_neighbours || (is_general(lint, a) && is_general(lint, b));
}

/* Files for different hosts are copies on purpose, and a folder's file overrides the root's. */
static hf_relation relate(hf_lint *lint, const assertion *earlier, const assertion *later) {
    const hf_document *a = earlier->document;
    const hf_document *b = later->document;
    bool may_repeat = a == b || (a->hosts & b->hosts && !(a->is_scoped && b->is_scoped));
    bool may_contradict = a == b || (!a->is_scoped && !b->is_scoped);
    if (earlier->passage == later->passage || (!may_repeat && !may_contradict))
        return HF_RELATION_INDEPENDENT;
    bool is_verbatim = hf_equal(earlier->wording, later->wording);
    may_repeat &= may_contradict || is_verbatim;
    hf_relation relation = is_verbatim ? HF_RELATION_DUPLICATE
                                       : hf_claims_compare(hf_weigh_vocabulary(lint->req),
                                                           &earlier->claims, &later->claims);
    bool is_worth_saying = later->is_instruction || later->words >= MIN_REPEATED_FACT_WORDS;
    bool counts = (relation == HF_RELATION_DUPLICATE && may_repeat && is_worth_saying) ||
                  (relation == HF_RELATION_CONTRADICTS && may_contradict);
    return counts && share_subject(lint, earlier, later) ? relation : HF_RELATION_INDEPENDENT;
}

static void check_against_earlier(hf_lint *lint, const assertion *first, const assertion *it) {
    for (const assertion *earlier = first; earlier < it; earlier++) {
        hf_relation relation = relate(lint, earlier, it);
        if (relation == HF_RELATION_INDEPENDENT)
            continue;
        bool repeats = relation == HF_RELATION_DUPLICATE;
        hf_lint_report(lint, it->document, it->statement->line,
                       repeats ? HF_LINT_DUPLICATE : HF_LINT_CONTRADICTION,
                       "\"%s\" %s %s:%d, \"%s\"; keep one",
                       hf_lint_excerpt(lint, it->statement->text),
                       repeats ? "repeats" : "contradicts", earlier->document->name,
                       earlier->statement->line, hf_lint_excerpt(lint, earlier->statement->text));
        return;
    }
}

static void check_against_memory(hf_lint *lint, hf_db *store, const assertion *it) {
    hf_arena *arena = &lint->req->arena;
    hf_memory statement = {.id = "", .text = it->statement->text, .kind = "fact"};
    hf_weighing found = hf_weigh(lint->req, store, &statement, &(hf_strings){0});
    if (found.duplicate.id)
        hf_lint_report(lint, it->document, it->statement->line, HF_LINT_DUPLICATE,
                       "\"%s\" is also memory %s; keep one", hf_lint_excerpt(lint, statement.text),
                       hf_id_short(arena, found.duplicate.id));
    for (size_t i = 0; i < found.contradicted.count && !it->document->is_scoped; i++) {
        const hf_memory *memory = &found.contradicted.items[i];
        hf_lint_report(
            lint, it->document, it->statement->line, HF_LINT_CONTRADICTION,
            "\"%s\" contradicts memory %s, \"%s\"; correct the line or forget the memory",
            hf_lint_excerpt(lint, statement.text), hf_id_short(arena, memory->id),
            hf_lint_excerpt(lint, memory->text));
    }
}

void hf_lint_check_agreement(hf_lint *lint) {
    assertions all = read_assertions(lint);
    hf_db *stores[] = {lint->db, hf_req_user_db(lint->req, false)};
    for (size_t i = 0; i < all.count; i++) {
        check_against_earlier(lint, all.items, &all.items[i]);
        for (size_t j = 0; j < HF_COUNT(stores); j++)
            if (stores[j])
                check_against_memory(lint, stores[j], &all.items[i]);
    }
}

void hf_lint_check_rules(hf_lint *lint, const hf_document *document) {
    hf_req *req = lint->req;
    /* An imported rule holds in the whole project. */
    if (document->is_scoped)
        return;
    hf_rules rules = hf_instructions_read(&req->arena, document->content);
    size_t next = 0; /* Both lists are in the order of the file. */
    for (size_t i = 0; i < rules.count; i++) {
        const hf_rule *rule = &rules.items[i];
        size_t at = next;
        while (at < document->statements.count &&
               !hf_ends(rule->text, document->statements.items[at].text))
            at++;
        if (at == document->statements.count || (lint->db && hf_rule_twin(req, lint->db, rule).id))
            continue;
        next = at;
        /* "Do not simplify this" bans no word: banned code is in backticks. */
        bool bans_prose = hf_json_get(rule->matcher, "content") && !hf_contains(rule->text, "`");
        bool binds = hf_lint_matches(lint, "binding", rule->text) ||
                     hf_lint_matches(lint, "binding", document->statements.items[at].body);
        if (bans_prose || !binds)
            continue;
        hf_lint_report(lint, document, document->statements.items[at].line, HF_LINT_ENFORCEABLE,
                       "\"%s\" could be enforced: holdfast rule import %s",
                       hf_lint_excerpt(lint, document->statements.items[at].text), document->name);
    }
}
