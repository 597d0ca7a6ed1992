#include "rules/quote.h"

#include "base/text.h"
#include "journal/prompt.h"
#include "rules/directive/directive.h"
#include "rules/overlap.h"

#include <string.h>

enum {
    MIN_QUOTE_BYTES = 6,
    RECENT_PROMPTS = 200
};

static const char *folded(hf_arena *arena, const char *text) {
    return hf_text_one_line(arena, hf_str_of(hf_text_fold(arena, hf_str_of(text))), SIZE_MAX);
}

/* The user's sentences that hold the quote, joined; NULL if there are none. */
static const char *find_in_prompt(hf_arena *arena, const char *prompt, const char *quote) {
    if (!hf_contains(folded(arena, prompt), quote))
        return NULL;
    hf_strings sentences = hf_prompt_sentences(arena, prompt);
    for (size_t count = 1; count <= 3; count++) {
        for (size_t i = 0; i + count <= sentences.count; i++) {
            hf_strings run = {.items = sentences.items + i, .count = count};
            const char *text = hf_strings_join(arena, &run, " ");
            if (hf_contains(folded(arena, text), quote))
                return text;
        }
    }
    return NULL;
}

static const char *find_said(hf_req *req, hf_db *db, const char *quote) {
    hf_strings prompts = hf_db_texts(
        db,
        "SELECT subject FROM event WHERE kind IN ('prompt', 'feedback') ORDER BY id DESC LIMIT ?1",
        HF_VALUES(hf_int(RECENT_PROMPTS)));
    const char *said = NULL;
    for (size_t i = 0; i < prompts.count && !said; i++)
        said = find_in_prompt(&req->arena, prompts.items[i], quote);
    return said;
}

static bool is_ascii_word(char byte) {
    return hf_is_letter(byte) || hf_is_digit(byte);
}

/* Where the text goes on after `word`, which stands alone in it; else NULL. */
static const char *after_word(const char *text, const char *word) {
    for (const char *at = text; word[0] && (at = strstr(at, word)); at++)
        if ((at == text || !is_ascii_word(at[-1])) && !is_ascii_word(at[strlen(word)]))
            return at + strlen(word);
    return NULL;
}

/* Whether the text has every name in one of the pattern's alternatives, and there is such a name.
 */
static bool names_pattern(hf_arena *arena, const char *text, const char *pattern) {
    hf_strings choices = hf_strings_split(arena, hf_str_of(folded(arena, pattern)), '|');
    for (size_t i = 0; i < choices.count; i++) {
        size_t found = 0;
        size_t missing = 0;
        for (const char *at = choices.items[i]; *at; at++) {
            at += *at == '\\' && at[1]; /* \b, \s */
            bool is_escaped = at > choices.items[i] && at[-1] == '\\';
            size_t length = 0;
            while (!is_escaped && hf_is_word(at[length]))
                length++;
            if (length == 0)
                continue;
            *(after_word(text, hf_str_copy(arena, (hf_str){at, length})) ? &found : &missing) += 1;
            at += length - 1;
        }
        if (found > 0 && missing == 0)
            return true;
    }
    return false;
}

static bool names_each(hf_arena *arena, const char *text, const hf_json *matcher, const char *key) {
    hf_strings patterns = hf_json_strings(arena, matcher, key);
    for (size_t i = 0; i < patterns.count; i++)
        if (!names_pattern(arena, text, patterns.items[i]))
            return false;
    return true;
}

/* A command is named by its program or its last subcommand, unless a flag follows that the matcher
 * leaves out: "git push --force" says nothing against every push. */
static bool names_command(hf_arena *arena, const char *text, const hf_json *matcher,
                          const char *head) {
    bool has_flags =
        hf_json_get(matcher, "flags") || hf_json_get(matcher, "args") || hf_contains(head, " -");
    hf_strings words = hf_strings_split(arena, hf_str_of(head), ' ');
    if (words.count == 0 ||
        (hf_json_get(matcher, "flags") && names_each(arena, text, matcher, "flags")))
        return words.count > 0;
    const char *last = words.items[words.count - 1];
    if (!names_pattern(arena, text, last) &&
        !(words.count > 1 && names_pattern(arena, text, words.items[0])))
        return false;
    bool is_demand = hf_json_get(matcher, "without_flags") != NULL;
    return has_flags || is_demand || !hf_starts(after_word(text, last), " -");
}

static bool bears_on(hf_arena *arena, const char *text, const hf_json *matcher) {
    static const char *const keys[] = {"content", "import", "path", "tool"};
    hf_alternatives all = hf_matcher_alternatives(arena, matcher);
    for (size_t i = 0; i < all.count; i++) {
        hf_strings heads = hf_json_strings(arena, all.items[i], "command");
        for (size_t j = 0; j < heads.count; j++)
            if (!names_command(arena, text, all.items[i], heads.items[j]))
                return false;
        for (size_t j = 0; j < HF_COUNT(keys); j++)
            if (!names_each(arena, text, all.items[i], keys[j]))
                return false;
    }
    return true;
}

/* Where holdfast can read the sentence itself, the matcher must not say more or otherwise. */
static bool goes_against(hf_req *req, const char *said, const hf_rule *rule) {
    hf_strings sentences = hf_sentences(&req->arena, hf_str_of(said));
    hf_directives directives = hf_directives_read(&req->arena, &sentences, NULL);
    bool is_opposed = false;
    for (size_t i = 0; i < directives.count; i++) {
        const hf_directive *directive = &directives.items[i];
        if (!directive->matcher)
            continue;
        if (directive->kind == HF_DIRECTIVE_FORBID &&
            hf_matcher_covers(req, directive->matcher, rule->matcher) == HF_COVERS_ALL)
            return (directive->needs && !rule->needs) ||
                   directive->branches.count > rule->branches.count;
        is_opposed |= hf_matcher_covers(req, rule->matcher, directive->matcher) != HF_COVERS_NONE;
    }
    return is_opposed;
}

const char *hf_quote_doubt(hf_req *req, hf_db *db, hf_rule *rule) {
    hf_arena *arena = &req->arena;
    const char *quote = folded(arena, rule->quote);
    const char *said = strlen(quote) >= MIN_QUOTE_BYTES ? find_said(req, db, quote) : NULL;
    if (!said)
        return "the quote is not among the user's own words in a recorded prompt";
    if (!hf_sentence_may_be_rule(arena, said))
        return "the quote is from a question, a report or a request for the moment";
    if (!bears_on(arena, quote, rule->matcher) || goes_against(req, said, rule))
        return "the quote does not speak against what the matcher matches";
    rule->quote = said;
    return NULL;
}
