#include "memory/claim/claim.h"

#include "base/id.h"
#include "journal/prompt.h"
#include "memory/claim/verb.h"

enum {
    MAX_TEXT_BYTES = 1000,
    MAX_CLAUSES = 8
};

typedef struct {
    hf_arena *arena;
    hf_tokens tokens;
    hf_verb verb;
    hf_role verb_role;
    hf_claim claim;

    /* The stretch being read: */
    hf_part part;
    hf_role link; /* The preposition that opened it, or COMMA. */
    hf_str preposition;
    bool is_subordinate;
    bool has_object;
    bool has_value_object;
} parser;

static hf_role role_at(const parser *in, size_t at) {
    return at < in->tokens.count ? in->tokens.items[at].role : HF_ROLE_COMMA;
}

static bool tells_of_change(const parser *in) {
    if (in->verb_role != HF_ROLE_CHANGED && in->verb_role != HF_ROLE_REPLACED)
        return false;
    /* "Files are moved to S3" is a routine. */
    return !in->verb.is_passive || !hf_str_among(in->tokens.items[in->verb.start].word, "is are");
}

static void deny(parser *in) {
    in->claim.is_denied = !in->claim.is_denied;
    in->claim.wording = hf_hash(hf_str_of("not"), in->claim.wording);
}

static hf_claim_term *add_term(parser *in, hf_token token, hf_part part) {
    hf_claim_term *term = HF_PUSH(in->arena, &in->claim.terms);
    *term = (hf_claim_term){.token = token, .part = part, .preposition = in->preposition};
    if (token.role != HF_ROLE_WEAK)
        in->claim.wording = hf_hash(token.key, in->claim.wording);
    return term;
}

static void add_as_word(parser *in, hf_token token) {
    token.role = HF_ROLE_WORD;
    add_term(in, token, in->part);
}

static void open_stretch(parser *in, hf_part part, hf_role link, hf_str preposition) {
    in->part = part;
    in->link = link;
    in->preposition = preposition;
}

static hf_part part_after_preposition(const parser *in, size_t at) {
    const hf_token *token = &in->tokens.items[at];
    bool is_change = tells_of_change(in);
    if (at < in->verb.start || in->is_subordinate || in->part == HF_PART_REASON)
        return in->part;
    if (hf_str_is(token->word, "of"))
        return in->part;
    if (is_change && token->role == HF_ROLE_FROM)
        return HF_PART_FORMER;
    if (in->verb_role == HF_ROLE_USE && hf_str_is(token->word, "over") && in->has_object)
        return HF_PART_FORMER;
    if (role_at(in, at + 1) == HF_ROLE_QUANTITY || (is_change && token->role == HF_ROLE_TO))
        return HF_PART_ANSWER;
    if (in->verb_role == HF_ROLE_REPLACED &&
        (token->role == HF_ROLE_WITH || token->role == HF_ROLE_BY))
        return HF_PART_ANSWER;
    bool is_purpose = token->role == HF_ROLE_FOR && !hf_str_is(token->word, "as");
    bool is_use = in->verb_role == HF_ROLE_USE || in->verb_role == HF_ROLE_NEED;
    if (is_purpose || in->has_value_object || (is_use && (in->has_object || in->verb.is_passive)))
        return HF_PART_SCOPE;
    return HF_PART_ANSWER;
}

static void read_preposition(parser *in, size_t at) {
    const hf_token *token = &in->tokens.items[at];
    if (hf_str_among(token->word, "over under") && role_at(in, at + 1) == HF_ROLE_QUANTITY)
        add_as_word(in, *token);
    if (!hf_str_is(token->word, "of"))
        open_stretch(in, part_after_preposition(in, at), token->role, token->key);
}

static void read_denial(parser *in, size_t at) {
    const hf_token *token = &in->tokens.items[at];
    bool is_contrast =
        at > in->verb.main + 1 && hf_str_among(token->word, "not never") &&
        hf_role_is_content(role_at(in, at - 1 - !hf_role_is_content(role_at(in, at - 1)))) &&
        !in->claim.is_denied && !in->is_subordinate;
    bool is_routine = token->role == HF_ROLE_ENDED && at > 0 && hf_str_ends(token->word, "ed") &&
                      hf_str_among(in->tokens.items[at - 1].word, "is are be");
    if (is_contrast) {
        open_stretch(in, HF_PART_FORMER, HF_ROLE_COMMA, (hf_str){0});
    } else if (in->is_subordinate || is_routine || in->part == HF_PART_REASON ||
               at < in->verb.subject) {
        add_as_word(in, *token);
    } else {
        deny(in);
        in->claim.tells_change |= token->role == HF_ROLE_ENDED;
        if (token->role == HF_ROLE_FORBIDDEN || token->role == HF_ROLE_OPTIONAL)
            in->claim.mood = token->role == HF_ROLE_OPTIONAL ? HF_MOOD_NEED : HF_MOOD_MAY;
    }
}

static void read_mood(parser *in, const hf_token *token) {
    if (in->is_subordinate || in->part == HF_PART_REASON)
        return;
    if (token->role == HF_ROLE_MAY)
        in->claim.mood = HF_MOOD_MAY;
    else
        in->claim.mood =
            hf_str_among(token->word, "must should ought") ? HF_MOOD_MUST : HF_MOOD_NEED;
}

static void read_clause_word(parser *in, size_t at) {
    const hf_token *token = &in->tokens.items[at];
    if (token->role == HF_ROLE_BECAUSE || in->part == HF_PART_REASON) {
        open_stretch(in, HF_PART_REASON, HF_ROLE_COMMA, (hf_str){0});
    } else if (token->role == HF_ROLE_INSTEAD) {
        open_stretch(in, HF_PART_FORMER, HF_ROLE_COMMA, (hf_str){0});
    } else if (token->role == HF_ROLE_AND) {
        in->claim.is_compound = true;
    } else {
        in->is_subordinate = true;
        open_stretch(in, HF_PART_SCOPE, HF_ROLE_CONDITION, token->key);
        if (hf_str_among(token->word, "unless until except"))
            add_as_word(in, *token);
    }
}

static void read_verb(parser *in, hf_token token) {
    hf_role role = token.role;
    bool is_change = tells_of_change(in);
    if (role == HF_ROLE_NEED)
        in->claim.mood = HF_MOOD_NEED;
    bool says_little = role < HF_ROLE_CHANGED || role == HF_ROLE_COLON || is_change ||
                       (role >= HF_ROLE_USE && role <= HF_ROLE_PLACE) || role == HF_ROLE_PERFORMS;
    if (token.is_opposite)
        deny(in);
    if (!says_little)
        add_term(in, token, HF_PART_VERB);
    bool names_former = role == HF_ROLE_REPLACED && is_change && !in->verb.is_passive;
    open_stretch(in, names_former ? HF_PART_FORMER : HF_PART_ANSWER, HF_ROLE_COMMA, (hf_str){0});
}

static bool is_modifier(const parser *in, size_t at) {
    hf_role next = role_at(in, at + 1);
    return at + 1 != in->verb.start && role_at(in, at) == HF_ROLE_VALUE &&
           !hf_str_ends(in->tokens.items[at].word, "ly") &&
           (next == HF_ROLE_WORD || next == HF_ROLE_SETTING ||
            (in->link != HF_ROLE_COMMA && in->has_object && next == HF_ROLE_WEAK));
}

/* "17" in "issue 17" names a thing; in "port 17" and "Node 17" it is a value. */
static void place_number(const parser *in, size_t at, hf_claim_term *term) {
    if (at == 0 || at - 1 == in->verb.main || !hf_str_is(term->token.form, "number"))
        return;
    const hf_token *before = &in->tokens.items[at - 1];
    if (hf_str_is(before->word, "version") && at > 1)
        before = role_at(in, at - 2) >= HF_ROLE_VALUE ? before - 1 : NULL;
    if (!before || !hf_role_is_content(before->role) || before->role == HF_ROLE_ATTRIBUTE ||
        before->role == HF_ROLE_MINOR)
        return;
    if (before->role == HF_ROLE_VALUE || before->role == HF_ROLE_NAME)
        term->anchor = before->key;
    else if (term->part == HF_PART_ANSWER && role_at(in, at + 1) != HF_ROLE_WEAK)
        term->part = HF_PART_SCOPE;
}

static void read_content(parser *in, size_t at) {
    hf_token token = in->tokens.items[at];
    bool is_order = token.role == HF_ROLE_VALUE && hf_str_among(token.key, "before after");
    if (is_order && role_at(in, at + 1) == HF_ROLE_QUANTITY && hf_str_is(token.key, "after")) {
        open_stretch(in, in->part, HF_ROLE_AT, (hf_str){0});
        return;
    }
    if (token.role <= HF_ROLE_PLACE || token.role == HF_ROLE_PERFORMS) {
        bool is_noun = at < in->verb.start || (at > 0 && role_at(in, at - 1) == HF_ROLE_ARTICLE);
        token.role = is_noun || token.role <= HF_ROLE_REPLACED ? HF_ROLE_WORD : HF_ROLE_WEAK;
        token.key = hf_uninflect(in->arena, token.word);
    }
    /* "The main database" is "the database"; "the main branch" is one of several. */
    if (hf_str_is(token.key, "main") && at + 1 < in->verb.start &&
        role_at(in, at + 1) == HF_ROLE_ATTRIBUTE &&
        !hf_str_is(in->tokens.items[at + 1].key, "branch"))
        token = (hf_token){.role = HF_ROLE_WEAK, .key = token.key, .word = token.word};
    if (token.is_opposite)
        token.key = hf_uninflect(in->arena, token.word);
    hf_claim_term *term = add_term(in, token, in->part);
    bool is_direct = at > in->verb.main && in->link == HF_ROLE_COMMA;
    bool is_subject = at < in->verb.start && at >= in->verb.subject;
    term->is_actor = in->verb.is_passive ? in->link == HF_ROLE_BY : is_subject;
    term->is_object = in->verb.is_passive ? is_subject : at > in->verb.main && !in->is_subordinate;
    term->is_modifier = term->part == HF_PART_ANSWER && !is_order && is_modifier(in, at);
    if (term->is_modifier)
        term->part = HF_PART_SCOPE;
    if (token.role == HF_ROLE_QUANTITY)
        place_number(in, at, term);
    if (is_order) {
        open_stretch(in, HF_PART_SCOPE, HF_ROLE_AT, token.key);
    } else if (is_direct && term->part == HF_PART_ANSWER) {
        in->has_object = true;
        in->has_value_object =
            token.role == HF_ROLE_VALUE && !tells_of_change(in) && !hf_str_ends(token.word, "ly");
    }
}

static void read_token(parser *in, size_t at) {
    const hf_token *token = &in->tokens.items[at];
    hf_role role = token->role;
    if (at == in->verb.subject) {
        open_stretch(in, HF_PART_SUBJECT, HF_ROLE_COMMA, (hf_str){0});
        in->is_subordinate = false;
    }
    if (at == in->verb.start)
        in->is_subordinate = false;
    if (role == HF_ROLE_MUST || role == HF_ROLE_MAY)
        read_mood(in, token);
    in->claim.tells_change |= role == HF_ROLE_NOW;
    in->claim.is_addition |= role == HF_ROLE_ALSO;
    in->claim.is_hedged |= role == HF_ROLE_HEDGE;
    if (at == in->verb.main)
        read_verb(in, *token);
    else if (hf_role_is_content(role))
        read_content(in, at);
    else if (hf_role_is_preposition(role))
        read_preposition(in, at);
    else if (role >= HF_ROLE_FORBIDDEN && role <= HF_ROLE_ENDED)
        read_denial(in, at);
    else if (role >= HF_ROLE_INSTEAD && role <= HF_ROLE_AND)
        read_clause_word(in, at);
}

static bool has_term(const hf_claim *claim, hf_part part, hf_role first, hf_role last) {
    for (size_t i = 0; i < claim->terms.count; i++) {
        const hf_claim_term *term = &claim->terms.items[i];
        if (term->part == part && term->token.role >= first && term->token.role <= last)
            return true;
    }
    return false;
}

static bool names_team(const parser *in) {
    for (size_t i = 0; i < in->tokens.count; i++)
        if (hf_str_is(in->tokens.items[i].key, "team"))
            return true;
    return false;
}

static bool is_copula(const parser *in) {
    return in->verb_role == HF_ROLE_COPULA || in->verb_role == HF_ROLE_COLON;
}

/* Whether the answer comes first: "Alice owns X", "Gradle builds X", "pnpm is our manager". */
static bool is_inverted(const parser *in) {
    const hf_claim *claim = &in->claim;
    if (!has_term(claim, HF_PART_SUBJECT, HF_ROLE_CHANGED, HF_ROLE_NAME))
        return false;
    if (in->verb.is_passive)
        return (in->verb_role == HF_ROLE_USE || in->verb_role == HF_ROLE_NEED) &&
               !has_term(claim, HF_PART_ANSWER, HF_ROLE_VALUE, HF_ROLE_NAME) &&
               hf_str_among(in->tokens.items[in->verb.main].key, "use prefer need requir");
    if (is_copula(in)) {
        size_t next = in->verb.main + 1 + (role_at(in, in->verb.main + 1) == HF_ROLE_NOW);
        return next < in->tokens.count && hf_str_among(in->tokens.items[next].word, "the our my") &&
               !has_term(claim, HF_PART_SUBJECT, HF_ROLE_ROLE, HF_ROLE_ROLE) &&
               !has_term(claim, HF_PART_SUBJECT, HF_ROLE_ATTRIBUTE, HF_ROLE_ATTRIBUTE);
    }
    if (in->verb_role == HF_ROLE_ROLE)
        return !hf_str_starts(in->tokens.items[in->verb.main].word, "belong");
    bool is_tool = in->verb.start > 0 && claim->terms.items[0].token.role == HF_ROLE_VALUE &&
                   !has_term(claim, HF_PART_SUBJECT, HF_ROLE_CHANGED, HF_ROLE_QUALITY);
    bool acts = in->verb_role == HF_ROLE_PERFORMS || in->verb_role == HF_ROLE_ACTION ||
                in->verb_role == HF_ROLE_PLACE || in->verb_role == HF_ROLE_ATTRIBUTE;
    return is_tool && acts && in->has_object &&
           !has_term(claim, HF_PART_ANSWER, HF_ROLE_QUANTITY, HF_ROLE_QUANTITY);
}

static void turn_round(parser *in) {
    bool replaces = in->verb_role == HF_ROLE_REPLACED && tells_of_change(in);
    bool inverted = !replaces && is_inverted(in);
    for (size_t i = 0; i < in->claim.terms.count; i++) {
        hf_claim_term *term = &in->claim.terms.items[i];
        if (is_copula(in) || in->verb_role == HF_ROLE_MUST || in->verb_role == HF_ROLE_MAY)
            term->is_actor = term->is_object = false;
        if (replaces && term->part == HF_PART_SUBJECT)
            term->part = in->verb.is_passive ? HF_PART_FORMER : HF_PART_ANSWER;
        else if (inverted && term->part == HF_PART_SUBJECT && term->preposition.len == 0)
            term->part = HF_PART_ANSWER;
        else if (inverted && term->part == HF_PART_ANSWER)
            term->part = HF_PART_SUBJECT;
    }
}

static void mark_sole_answers(parser *in) {
    hf_claim *claim = &in->claim;
    bool has_role_noun =
        is_copula(in) && has_term(claim, HF_PART_SUBJECT, HF_ROLE_ROLE, HF_ROLE_ROLE);
    bool has_attribute = has_term(claim, HF_PART_SUBJECT, HF_ROLE_ATTRIBUTE, HF_ROLE_ATTRIBUTE);
    bool has_purpose = has_term(claim, HF_PART_SCOPE, HF_ROLE_CHANGED, HF_ROLE_NAME);
    bool is_command = !has_term(claim, HF_PART_SUBJECT, HF_ROLE_CHANGED, HF_ROLE_NAME) &&
                      in->verb.start == in->verb.subject;
    for (size_t i = 0; i < claim->terms.count; i++) {
        hf_claim_term *term = &claim->terms.items[i];
        bool is_direct = term->preposition.len == 0;
        if ((term->part != HF_PART_ANSWER && !term->is_modifier) || claim->is_additive)
            continue;
        bool is_party = term->token.role == HF_ROLE_NAME || i == 0 || names_team(in);
        bool takes_role =
            tells_of_change(in) && has_term(claim, HF_PART_SUBJECT, HF_ROLE_ROLE, HF_ROLE_ROLE);
        if ((in->verb_role == HF_ROLE_ROLE && (term->is_actor || (is_direct && is_party))) ||
            (is_party && (takes_role || (has_role_noun && is_direct))))
            term->label = HF_LABEL_PARTY;
        else if (is_copula(in) && has_attribute && is_direct)
            term->label = HF_LABEL_ATTRIBUTE;
        /* In "the mobile team" it is only a name. */
        if (term->label == HF_LABEL_PARTY && term->token.role == HF_ROLE_SETTING)
            term->token.role = HF_ROLE_WORD;
        if (in->verb_role == HF_ROLE_USE)
            term->is_sole = has_purpose || !is_direct || (in->verb.is_passive && !term->is_object);
        else if (in->verb_role != HF_ROLE_NEED)
            term->is_sole = is_direct ? is_copula(in) || term->is_actor || in->verb.is_passive
                                      : !is_command || hf_str_is(term->preposition, "with");
        term->is_sole |= term->label != HF_LABEL_NONE;
    }
}

static hf_claim read_clause(const hf_vocabulary *vocabulary, hf_str text) {
    parser in = {.arena = vocabulary->arena,
                 .tokens = hf_tokens_of(vocabulary, text),
                 .part = HF_PART_SCOPE,
                 .link = HF_ROLE_COMMA};
    in.verb = hf_verb_find(&in.tokens);
    in.verb_role = role_at(&in, in.verb.main);
    if (in.verb_role == HF_ROLE_PERFORMS && names_team(&in))
        in.verb_role = HF_ROLE_ROLE;
    for (size_t at = 0; at < in.tokens.count; at++)
        read_token(&in, at);
    hf_claim *claim = &in.claim;
    claim->has_verb = in.verb.start < in.tokens.count;
    claim->tells_change |= tells_of_change(&in);
    claim->is_hedged |= hf_str_ends(text, "?");
    claim->is_event = in.verb.is_past && !claim->tells_change && in.verb_role != HF_ROLE_USE;
    claim->is_additive = in.verb_role == HF_ROLE_ADDITIVE || in.verb_role == HF_ROLE_HAVE ||
                         (claim->mood == HF_MOOD_MAY && !claim->is_denied);
    turn_round(&in);
    mark_sole_answers(&in);
    return *claim;
}

hf_claims hf_claims_read(const hf_vocabulary *vocabulary, const char *text) {
    hf_claims claims = {0};
    if (hf_str_of(text).len > MAX_TEXT_BYTES)
        return claims;
    hf_strings sentences = hf_sentences(vocabulary->arena, hf_str_of(text));
    for (size_t i = 0; i < sentences.count; i++) {
        hf_str rest = hf_str_of(sentences.items[i]);
        for (hf_str clause; hf_str_next(&rest, ';', &clause);) {
            hf_claim claim = read_clause(vocabulary, hf_str_trim(clause));
            if (claim.terms.count > 0)
                *HF_PUSH(vocabulary->arena, &claims) = claim;
            if (claims.count > MAX_CLAUSES)
                return (hf_claims){0};
        }
    }
    return claims;
}
