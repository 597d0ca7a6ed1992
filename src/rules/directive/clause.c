#include "rules/directive/clause.h"

enum {
    MAX_WORDING = 6
};

typedef struct {
    hf_words *in;
    const hf_things *topic;
    hf_clause clause;
} parser;

static const hf_word *peek(const parser *p, size_t ahead) {
    return hf_words_peek(p->in, ahead);
}

static bool at(const parser *p, hf_word_role role) {
    return hf_words_at(p->in, role);
}

static bool has(const parser *p, hf_word_role role) {
    return hf_clause_has(&p->clause, role);
}

static hf_roles only(hf_word_role role) {
    hf_roles roles = {0};
    hf_roles_add(&roles, role);
    return roles;
}

/* Steps over the word, keeping those of its roles that lie from `first` to `last`. */
static void absorb(parser *p, hf_word_role first, hf_word_role last) {
    for (hf_word_role role = first; role <= last; role++)
        if (at(p, role))
            hf_roles_add(&p->clause.roles, role);
    p->in->at++;
}

static bool is_mark(const hf_word *word) {
    return hf_roles_within(word->roles, HF_W_STANDING, HF_W_CONSENT);
}

static void add_all(parser *p, hf_things *list, hf_things more) {
    for (size_t i = 0; i < more.count; i++)
        *HF_PUSH(p->in->arena, list) = more.items[i];
}

/* --- Tails. Each returns false, wherever it has left the cursor, if its words are not there. --- */

/* "you push", "running the tests", "every commit", "the tests pass". */
static bool read_actions(parser *p, hf_things *list) {
    hf_roles verb = only(HF_W_USE);
    while (at(p, HF_W_ACTOR) || at(p, HF_W_STANDING) || at(p, HF_W_RUN) || at(p, HF_W_USE) ||
           (at(p, HF_W_FILLER) && !at(p, HF_W_CODE))) {
        verb = at(p, HF_W_RUN) ? only(HF_W_RUN) : verb;
        absorb(p, HF_W_STANDING, HF_W_STANDING);
    }
    hf_things things = hf_things_read(p->in, verb);
    for (size_t i = 0; i < things.count; i++)
        if (things.items[i].kind > HF_THING_ENV)
            return false;
    add_all(p, list, things);
    if (at(p, HF_W_COPULA) && hf_word_is(peek(p, 1), HF_W_PASSES))
        p->in->at++;
    if (at(p, HF_W_PASSES) || hf_str_among(peek(p, 0)->text, "code changes"))
        p->in->at++;
    return things.count > 0;
}

static bool read_wrapper(parser *p, hf_strings *list) {
    while (hf_words_take(p->in, HF_W_FILLER)) {
    }
    const hf_word *word = peek(p, 0);
    if (!hf_term_is(word->term, HF_W_WRAPPER) || p->clause.things.count == 0 ||
        p->clause.things.items[0].kind != HF_THING_COMMAND)
        return false;
    hf_str spellings = hf_term_value(word->term, HF_W_WRAPPER);
    const char *name = hf_str_copy(p->in->arena, spellings.len > 0 ? spellings : word->text);
    hf_strings_add(p->in->arena, list, hf_ends(name, " -m") ? "python|python3" : name);
    p->in->at++;
    return true;
}

static bool read_branches(parser *p) {
    size_t count = p->clause.branches.count;
    do {
        while (at(p, HF_W_FILLER) || hf_str_is(peek(p, 0)->text, "origin"))
            p->in->at++;
        hf_strings names = hf_strings_split(p->in->arena, peek(p, 0)->text, '/');
        if (names.count == 0 ||
            !hf_term_is(hf_words_term(p->in, hf_str_of(names.items[names.count - 1])), HF_W_BRANCH))
            break;
        for (size_t i = 0; i < names.count; i++)
            if (!hf_equal(names.items[i], "origin"))
                hf_strings_add(p->in->arena, &p->clause.branches, names.items[i]);
        p->in->at++;
    } while (hf_word_is(peek(p, 1), HF_W_BRANCH) && hf_words_take(p->in, HF_W_AND));
    return p->clause.branches.count > count;
}

static bool read_target(parser *p) {
    while (hf_words_take(p->in, HF_W_FILLER)) {
    }
    if (!at(p, HF_W_TARGET) || p->clause.things.count == 0 || p->clause.things.items[0].kind != HF_THING_COMMAND)
        return false;
    p->clause.target = hf_str_copy(p->in->arena, hf_term_value(peek(p, 0)->term, HF_W_TARGET));
    p->in->at++;
    return true;
}

static bool is_about_git(const parser *p) {
    const hf_things *things = &p->clause.things;
    hf_strings commands =
        hf_json_strings(p->in->arena, things->count ? things->items[0].matcher : NULL, "command");
    return commands.count > 0 && hf_starts(commands.items[0], "git ");
}

static bool read_places(parser *p, bool are_exceptions) {
    hf_strings places = hf_places_read(p->in);
    for (size_t i = 0; i < places.count; i++)
        hf_strings_add(p->in->arena, &p->clause.places,
                       hf_format(p->in->arena, "%s%s", are_exceptions ? "!" : "", places.items[i]));
    return places.count > 0;
}

static bool ends_clause(const parser *p) {
    const hf_word *word = peek(p, 0);
    if (hf_word_is(word, HF_W_AND))
        word = peek(p, 1);
    return word->is_break || hf_word_is(word, HF_W_REASON) || hf_word_is(word, HF_W_NOT) ||
           hf_word_is(word, HF_W_WE) || hf_word_is(word, HF_W_USE) ||
           (at(p, HF_W_AND) && (hf_word_is(word, HF_W_TASK) || hf_word_is(word, HF_W_STANDING) ||
                                hf_word_is(word, HF_W_LEAD) || hf_word_is_verb(word)));
}

/* "for packages", "to search", "in the code". `must_be_general`: else the tail is not one. */
static bool read_purpose(parser *p, bool must_be_general) {
    size_t start = p->in->at;
    bool is_general = true;
    for (; !ends_clause(p) && !is_mark(peek(p, 0)) && !at(p, HF_W_CONTRAST); p->in->at++) {
        if (at(p, HF_W_DEICTIC))
            hf_roles_add(&p->clause.roles, HF_W_ONCE);
        is_general &= at(p, HF_W_PURPOSE) || at(p, HF_W_FILLER) || at(p, HF_W_ACTOR);
    }
    /* "for the tenth time" */
    is_general |= p->in->at > start && hf_equal(p->in->words.items[p->in->at - 1].key, "time");
    p->clause.has_narrow_purpose |= !is_general && !must_be_general;
    return p->in->at > start && (is_general || !must_be_general);
}

static bool read_rivals(parser *p) {
    hf_roles verb = p->clause.roles;
    hf_roles_add(&verb, HF_W_USE);
    while (hf_words_take(p->in, HF_W_USE) || hf_words_take(p->in, HF_W_RUN) ||
           hf_words_take(p->in, HF_W_WITH)) {
    }
    p->clause.rivals = hf_things_read(p->in, verb);
    return p->clause.rivals.count > 0;
}

static bool read_successor(parser *p) {
    size_t start = p->in->at;
    if (!hf_thing_read(p->in, only(HF_W_USE)).kind)
        while (!ends_clause(p) && !is_mark(peek(p, 0)))
            p->in->at++;
    p->clause.wording = hf_words_since(p->in, start);
    return p->in->at > start;
}

/* Tries one reading of the joint before the cursor. */
static bool read_tail_as(parser *p, hf_word_role joint) {
    hf_clause *clause = &p->clause;
    switch (joint) {
    case HF_W_CONTRAST:
        return clause->stance != HF_STANCE_BAN && read_rivals(p);
    case HF_W_SUCCESSOR:
        return has(p, HF_W_DROPPED) && read_successor(p);
    case HF_W_BRANCH:
        return is_about_git(p) && read_branches(p);
    case HF_W_TARGET:
        return read_target(p);
    case HF_W_WRAPPER:
        return read_wrapper(p, &clause->wrappers);
    case HF_W_IN:
        return read_places(p, false);
    case HF_W_EXCEPT:
        return read_wrapper(p, &clause->missing_wrappers) || read_places(p, true);
    case HF_W_WITHOUT:
        return read_wrapper(p, &clause->missing_wrappers) || read_actions(p, &clause->without);
    case HF_W_BEFORE:
        return read_actions(p, &clause->before);
    case HF_W_AFTER:
        return read_actions(p, &clause->after);
    case HF_W_WITH:
        return read_actions(p, &clause->with);
    default:
        return read_purpose(p, joint != HF_W_FOR);
    }
}

static bool read_tail(parser *p) {
    /* A joint's role, and a way to read what follows it, the most telling first. */
    static const hf_word_role readings[][2] = {
        {HF_W_CONTRAST, HF_W_CONTRAST}, {HF_W_SUCCESSOR, HF_W_SUCCESSOR},
        {HF_W_TO, HF_W_BRANCH},         {HF_W_WITH, HF_W_WRAPPER},
        {HF_W_TO, HF_W_TARGET}, {HF_W_IN, HF_W_TARGET},
        {HF_W_IN, HF_W_IN},             {HF_W_EXCEPT, HF_W_EXCEPT},
        {HF_W_WITHOUT, HF_W_WITHOUT},   {HF_W_BEFORE, HF_W_BEFORE},
        {HF_W_AFTER, HF_W_AFTER},       {HF_W_FOR, HF_W_PURPOSE},
        {HF_W_TO, HF_W_WITH},           {HF_W_WITH, HF_W_WITH},
        {HF_W_WHEN, HF_W_WITH},         {HF_W_TO, HF_W_IN},
        {HF_W_WHEN, HF_W_PURPOSE},      {HF_W_IN, HF_W_PURPOSE},
        {HF_W_FOR, HF_W_FOR},
    };
    size_t start = p->in->at;
    if (hf_str_among(peek(p, 0)->text, ", ( - —") &&
        (hf_word_is(peek(p, 1), HF_W_CONTRAST) || hf_word_is(peek(p, 1), HF_W_EXCEPT) ||
         hf_word_is(peek(p, 1), HF_W_CONSENT)))
        p->in->at++;
    size_t joint = p->in->at;
    if (at(p, HF_W_CONSENT)) {
        absorb(p, HF_W_CONSENT, HF_W_CONSENT);
        return true;
    }
    bool is_on_flag = p->clause.things.count > 0 && p->clause.things.items[0].kind != HF_THING_COMMAND &&
                      p->clause.things.items[0].kind <= HF_THING_ENV;
    hf_clause saved = p->clause;
    for (size_t i = 0; i < HF_COUNT(readings); i++) {
        p->in->at = joint;
        p->clause = saved;
        /* "-race for the tests" says which command, not what for. */
        if (!at(p, readings[i][0]) || (is_on_flag && readings[i][1] == HF_W_PURPOSE))
            continue;
        absorb(p, HF_W_STANDING, HF_W_STANDING);
        if (read_tail_as(p, readings[i][1]))
            return true;
    }
    p->in->at = start;
    p->clause = saved;
    return false;
}

/* --- The head --- */

/* "no console.log" forbids; "no we use pnpm" and "no use pnpm" only disagree. */
static bool is_interjection(const parser *p) {
    const hf_word *next = peek(p, 1);
    bool is_order = (hf_word_is(next, HF_W_USE) || hf_word_is(next, HF_W_RUN)) &&
                    !hf_ends(next->key, "ing") && !hf_ends(next->key, "_of");
    return hf_equal(peek(p, 0)->key, "no") &&
           (is_order || hf_word_is(next, HF_W_WE) || hf_word_is(next, HF_W_LEAD) ||
            hf_word_is(next, HF_W_NOT) || hf_word_is(next, HF_W_STANDING));
}

static bool is_gerund_next(const parser *p) {
    size_t ahead = 1;
    while (hf_word_is(peek(p, ahead), HF_W_FILLER) && !hf_equal(peek(p, ahead)->key, "the"))
        ahead++;
    return hf_contains(peek(p, ahead)->key, "ing");
}

static void read_cue(parser *p) {
    if (is_interjection(p)) {
        p->in->at++;
        return;
    }
    bool is_doubled = p->clause.stance == HF_STANCE_BAN && !hf_starts(peek(p, 0)->key, "never");
    p->clause.is_unclear |= is_doubled || (at(p, HF_W_CEASE) && !is_gerund_next(p));
    p->clause.stance = HF_STANCE_BAN;
    absorb(p, HF_W_MODAL, HF_W_CONSENT);
}

/* "switched from jest to vitest", "replace pip with uv". */
static bool is_replacement(const parser *p) {
    return !p->clause.stance && !p->clause.is_subject && hf_word_is(peek(p, 1), HF_W_KIN) &&
           (at(p, HF_W_REPLACE) || at(p, HF_W_DROPPED));
}

static bool read_opening_word(parser *p) {
    hf_clause *clause = &p->clause;
    if (at(p, HF_W_NOT)) {
        read_cue(p);
    } else if (at(p, HF_W_ASK) || (at(p, HF_W_DROPPED) && has(p, HF_W_WE) && !clause->is_subject)) {
        clause->stance = HF_STANCE_BAN;
        hf_roles_add(&clause->roles, at(p, HF_W_ASK) ? HF_W_CONSENT : HF_W_DROPPED);
        hf_roles_add(&clause->roles, HF_W_STANDING);
        p->in->at++;
        hf_words_take(p->in, HF_W_ACTOR);
    } else if (is_replacement(p)) {
        clause->stance = HF_STANCE_BAN;
        hf_roles_add(&clause->roles, HF_W_DROPPED);
        absorb(p, HF_W_REPLACE, HF_W_REPLACE);
    } else if (at(p, HF_W_PERMIT)) {
        clause->stance = HF_STANCE_PERMIT;
        absorb(p, HF_W_PERMIT, HF_W_STANDING);
    } else if (hf_word_is_verb(peek(p, 0)) || at(p, HF_W_WHEN) || (at(p, HF_W_CODE) && clause->stance) ||
               (at(p, HF_W_ALLOWED) && clause->is_subject)) {
        return false;
    } else if (is_mark(peek(p, 0))) {
        absorb(p, HF_W_STANDING, HF_W_CONSENT);
    } else if (hf_roles_within(peek(p, 0)->roles, HF_W_LEAD, HF_W_FILLER)) {
        absorb(p, HF_W_POLITE, HF_W_COPULA);
    } else {
        return false;
    }
    return true;
}

static void read_opening(parser *p) {
    for (;;) {
        if (read_opening_word(p))
            continue;
        hf_clause saved = p->clause;
        size_t start = p->in->at;
        if (saved.stance || saved.is_subject || hf_word_is_verb(peek(p, 0)) || !read_tail(p))
            return;
        bool is_subject = at(p, HF_W_COPULA) || at(p, HF_W_MODAL); /* "the files in gen/ are" */
        if (is_subject) {
            p->clause = saved;
            p->in->at = start;
            return;
        }
        p->in->at += hf_str_among(peek(p, 0)->text, ", :");
    }
}

/* "commit" is a verb in "commit .env", and a thing in "commit to main". */
static bool is_verb_here(parser *p) {
    if (!hf_word_is_verb(peek(p, 0)) || !at(p, HF_W_ROUTINE))
        return hf_word_is_verb(peek(p, 0)) && !(at(p, HF_W_FILLER) && has(p, HF_W_USE));
    size_t start = p->in->at++;
    hf_thing_kind kind = hf_thing_read(p->in, only(HF_W_ADD)).kind;
    p->in->at = start;
    return kind >= HF_THING_PATH;
}

static bool read_verbs(parser *p) {
    bool found = false;
    while (is_verb_here(p)) {
        absorb(p, HF_W_WE, HF_W_CONSENT);
        found = true;
        bool is_joined = at(p, HF_W_AND) || hf_str_is(peek(p, 0)->text, ",");
        if (!is_joined || !hf_word_is_verb(peek(p, 1)))
            break;
        p->in->at++;
    }
    while (found && (at(p, HF_W_STANDING) && !at(p, HF_W_NOT)))
        absorb(p, HF_W_STANDING, HF_W_STANDING);
    return found || hf_roles_within(p->clause.roles, HF_W_USE, HF_W_PREFIX);
}

/* "use the shared logger instead of ...": the words before a contrast, if one follows soon. */
static void read_wording(parser *p) {
    for (size_t count = 1; count <= MAX_WORDING && !peek(p, count - 1)->is_break; count++) {
        size_t next = count + hf_str_is(peek(p, count)->text, ",");
        if (hf_word_is(peek(p, count - 1), HF_W_DEICTIC))
            return;
        if (hf_word_is(peek(p, next), HF_W_CONTRAST)) {
            p->in->at += count;
            p->clause.wording = hf_words_since(p->in, p->in->at - count);
            return;
        }
    }
}

/* "never install packages with pip", "format with ruff, not black": the order is about the means,
 * if the words before it narrow nothing. */
static bool read_means(parser *p, size_t start) {
    size_t end = p->in->at;
    bool is_general = true;
    for (p->in->at = start; p->in->at < start + MAX_WORDING && !peek(p, 0)->is_break; p->in->at++) {
        if (at(p, HF_W_DEICTIC) || at(p, HF_W_HEDGE) || at(p, HF_W_REASON))
            break;
        if (p->in->at == start || !hf_str_among(hf_str_of(peek(p, 0)->key), "with via using through")) {
            is_general &= at(p, HF_W_PURPOSE) || at(p, HF_W_FILLER) || at(p, HF_W_STANDING);
            continue;
        }
        p->in->at++;
        hf_things means = hf_things_read(p->in, only(HF_W_USE));
        if (means.count == 0 || means.items[0].kind == HF_THING_PATH || means.items[0].is_routine ||
            !(is_general || (p->clause.stance == HF_STANCE_BAN && hf_contains(means.items[0].name, " "))))
            break;
        hf_roles roles = only(HF_W_USE);
        for (hf_word_role role = 0; role < HF_W_COUNT; role++)
            if (has(p, role) && (role < HF_W_USE || role > HF_W_PREFIX))
                hf_roles_add(&roles, role);
        p->clause.roles = roles;
        p->clause.things = means;
        p->clause.stance = p->clause.stance ? p->clause.stance : HF_STANCE_WANT;
        p->clause.is_unclear = p->clause.is_subject = false;
        return true;
    }
    p->in->at = end;
    return false;
}

static void read_objects(parser *p) {
    hf_clause *clause = &p->clause;
    hf_roles verb = clause->roles;
    if (has(p, HF_W_DROPPED))
        hf_roles_add(&verb, HF_W_USE);
    clause->things = hf_things_read(p->in, verb);
    if (clause->things.count > 0)
        return;
    bool is_implied = has(p, HF_W_TOUCH) && (peek(p, 0)->is_break || is_mark(peek(p, 0)));
    if (is_implied || hf_words_take(p->in, HF_W_PRONOUN)) {
        clause->things = *p->topic;
        clause->has_pronoun = true;
    } else if (has(p, HF_W_USE) && clause->stance == HF_STANCE_WANT) {
        read_wording(p);
    }
}

/* "... is banned", "... must never be edited", "... needs -race", "... is fine now". */
static void read_predicate(parser *p) {
    hf_clause *clause = &p->clause;
    clause->is_subject = true;
    if (at(p, HF_W_CONTRAST))
        return;
    while (read_tail(p)) {
    }
    read_opening(p);
    bool is_negated = clause->stance == HF_STANCE_BAN;
    if (at(p, HF_W_ALLOWED) && (has(p, HF_W_COPULA) || is_negated)) {
        clause->stance = is_negated ? HF_STANCE_BAN : HF_STANCE_PERMIT;
        if (is_negated)
            hf_roles_add(&clause->roles, HF_W_STANDING);
        absorb(p, HF_W_ALLOWED, HF_W_ALLOWED);
    } else if (at(p, HF_W_BANNED) || at(p, HF_W_PROTECTED) || has(p, HF_W_PROTECTED)) {
        bool is_lifted = is_negated && !has(p, HF_W_PROTECTED);
        clause->stance = is_lifted ? HF_STANCE_PERMIT : HF_STANCE_BAN;
        hf_roles_add(&clause->roles, HF_W_STANDING);
        if (!has(p, HF_W_PROTECTED))
            absorb(p, HF_W_BANNED, HF_W_PROTECTED);
    } else if (at(p, HF_W_OUTDATED) && !is_negated) {
        absorb(p, HF_W_OUTDATED, HF_W_OUTDATED);
    } else if (at(p, HF_W_NEEDS) && !is_negated) {
        clause->stance = HF_STANCE_WANT;
        p->in->at++;
        clause->is_unclear |= !read_wrapper(p, &clause->wrappers) && !read_actions(p, &clause->with);
    } else if (has(p, HF_W_MODAL) && (at(p, HF_W_PASSES) || hf_word_is_verb(peek(p, 0)))) {
        clause->stance = is_negated ? HF_STANCE_BAN : HF_STANCE_WANT;
        hf_roles_add(&clause->roles, HF_W_STANDING);
        absorb(p, HF_W_USE, HF_W_PREFIX);
    } else if (at(p, HF_W_PASSES) && hf_word_is(peek(p, 1), HF_W_BEFORE) && !is_negated) {
        clause->stance = HF_STANCE_WANT;
        p->in->at++;
    } else if (is_negated) {
        clause->is_unclear = true;
    }
}

/* "give kubectl a --context flag" */
static bool is_second_object(parser *p) {
    size_t start = p->in->at;
    bool is_flag = p->clause.things.count > 0 && hf_thing_read(p->in, only(HF_W_USE)).kind == HF_THING_FLAG;
    p->in->at = start;
    return is_flag;
}

static void read_tails(parser *p) {
    hf_clause *clause = &p->clause;
    for (;;) {
        if (at(p, HF_W_PROTECTED) && has(p, HF_W_ADD) && clause->stance == HF_STANCE_WANT) {
            clause->stance = HF_STANCE_BAN; /* "leave it alone" */
            absorb(p, HF_W_PROTECTED, HF_W_PROTECTED);
        } else if (read_tail(p)) {
            continue;
        } else if (is_second_object(p)) {
            add_all(p, &clause->with, hf_things_read(p->in, only(HF_W_USE)));
        } else if (is_mark(peek(p, 0)) && !at(p, HF_W_NOT) && !at(p, HF_W_USE)) {
            absorb(p, HF_W_STANDING, HF_W_CONSENT);
        } else if (at(p, HF_W_FILLER) || (has(p, HF_W_WE) && hf_str_among(peek(p, 0)->text, "project repo shop monorepo workspace"))) {
            p->in->at++;
        } else {
            break;
        }
    }
    /* "the migrations we shipped" are only some of them. */
    bool is_narrowed = clause->things.count > 0 && clause->things.items[0].kind == HF_THING_PATH &&
                       hf_str_among(hf_str_of(peek(p, 0)->key), "we i which weve ive");
    clause->is_unclear |= !ends_clause(p) || is_narrowed;
}

/* Past words that were not understood, another clause may start at "and" or "please". */
static void skip_rest(parser *p) {
    while (!peek(p, 0)->is_break && !at(p, HF_W_HEDGE) && !at(p, HF_W_BLAME) &&
           !hf_str_among(hf_str_of(peek(p, 0)->key), "and but so please pls plz from_now_on going_forward"))
        p->in->at++;
}

hf_clause hf_clause_read(hf_words *in, const hf_things *topic) {
    parser p = {.in = in, .topic = topic};
    size_t start = in->at;
    read_opening(&p);
    size_t head = in->at;
    bool may_be_clear = !p.clause.is_unclear;
    if (hf_words_take(in, HF_W_BLAME)) {
        p.clause.things = hf_things_read(in, only(HF_W_USE));
        p.clause.is_subject = p.clause.is_unclear = true;
        hf_roles_add(&p.clause.roles, HF_W_BLAME);
    } else if (read_verbs(&p) || p.clause.stance) {
        p.clause.stance = p.clause.stance ? p.clause.stance : HF_STANCE_WANT;
        read_objects(&p);
    } else {
        read_objects(&p);
        if (p.clause.things.count > 0)
            read_predicate(&p);
    }
    read_tails(&p);
    bool lacks_object = p.clause.is_unclear || p.clause.things.count == 0 ||
                        (p.clause.things.items[0].is_routine && p.clause.wrappers.count == 0 &&
                         p.clause.with.count > 0 && p.clause.with.items[0].kind == HF_THING_COMMAND);
    if (may_be_clear && lacks_object && read_means(&p, head)) {
        p.clause.with = p.clause.rivals = (hf_things){0};
        p.clause.wrappers = (hf_strings){0};
        read_tails(&p);
    }
    if (in->at == start) {
        p.clause.is_unclear |= !peek(&p, 0)->is_break;
        in->at++;
    }
    if (p.clause.is_unclear)
        skip_rest(&p);
    return p.clause;
}
