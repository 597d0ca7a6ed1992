#include "rules/directive/thing.h"

#include "base/path.h"

#include <string.h>

enum {
    MAX_COMMAND_WORDS = 8,
    MAX_NAME_BYTES = 120
};

/* --- Shapes --- */

static bool has_any(hf_str text, const char *bytes) {
    for (size_t i = 0; i < text.len; i++)
        if (strchr(bytes, text.ptr[i]))
            return true;
    return false;
}

static bool is_flag(hf_str text) {
    return text.len > 1 && text.ptr[0] == '-' && hf_is_word(text.ptr[text.len - 1]);
}

static bool is_variable(hf_str text) {
    size_t at = 0;
    while (at < text.len && (hf_is_upper(text.ptr[at]) || text.ptr[at] == '_'))
        at++;
    return at > 1 && at < text.len && text.ptr[at] == '=';
}

static bool is_path(const hf_words *in, hf_str text) {
    if (has_any(text, " ()<>=:@$") || hf_str_is(text, "and/or"))
        return false;
    const char *name = hf_str_copy(in->arena, text);
    const char *dot = strrchr(name, '.');
    return hf_contains(name, "/") || hf_starts(name, "*.") ||
           (dot && hf_term_is(hf_words_term(in, hf_str_of(dot + 1)), HF_W_EXTENSION));
}

static bool is_dotfile(hf_str text) {
    return text.len > 2 && text.ptr[0] == '.' && hf_is_letter(text.ptr[1]) && !has_any(text, "( ");
}

/* Not a word of any language: fmt.Println, useEffect, dbg!, @Autowired, shell=True. */
static bool is_code(hf_str text) {
    bool has_letter = false;
    bool has_hump = false;
    for (size_t i = 0; i < text.len; i++) {
        has_letter |= hf_is_letter(text.ptr[i]);
        has_hump |= i > 0 && hf_is_upper(text.ptr[i]) && !hf_is_upper(text.ptr[i - 1]) &&
                    hf_is_letter(text.ptr[i - 1]);
    }
    bool is_brand = has_hump && hf_is_upper(text.ptr[0]); /* TypeScript, GitHub. */
    return has_letter && text.len > 2 && (has_any(text, "._(!@#:=<[$") || (has_hump && !is_brand));
}

/* --- Paths --- */

static const char *pattern_of(hf_words *in, hf_str text) {
    const char *name = hf_str_copy(in->arena, text);
    if (hf_starts(name, "./"))
        return name + 1;
    bool is_extension = name[0] == '.' && !hf_equal(name, ".env") &&
                        hf_term_is(hf_words_term(in, hf_str_of(name + 1)), HF_W_EXTENSION);
    bool is_suffix = hf_starts(name, "_test.") || hf_starts(name, "_spec.") ||
                     hf_starts(name, ".test.") || hf_starts(name, ".spec.") ||
                     hf_starts(name, ".d.") || hf_starts(name, ".pb.");
    return is_extension || is_suffix ? hf_format(in->arena, "*%s", name) : name;
}

static void skip_nouns(hf_words *in) {
    while (hf_words_at(in, HF_W_FOLDER) || hf_words_at(in, HF_W_PACKAGE) ||
           (hf_words_at(in, HF_W_FILLER) && !hf_words_at(in, HF_W_RETRACT)))
        in->at++;
}

static hf_strings read_one_place(hf_words *in) {
    hf_strings patterns = {0};
    const hf_word *word = hf_words_peek(in, 0);
    bool is_named_folder = hf_word_is(hf_words_peek(in, 1), HF_W_FOLDER) && !word->is_break &&
                           !hf_word_is(word, HF_W_DEICTIC) && !hf_word_is(word, HF_W_FILLER);
    if (is_path(in, word->text) || is_dotfile(word->text))
        hf_strings_add(in->arena, &patterns, pattern_of(in, word->text));
    else if (is_named_folder)
        hf_strings_add(in->arena, &patterns, hf_format(in->arena, "%.*s/", HF_STR_ARG(word->text)));
    else if (hf_term_is(word->term, HF_W_PLACE))
        patterns = hf_strings_split(in->arena, hf_term_value(word->term, HF_W_PLACE), ' ');
    else if (word->is_quoted && !has_any(word->text, " ("))
        hf_strings_add(in->arena, &patterns, hf_str_copy(in->arena, word->text));
    in->at += patterns.count > 0;
    return patterns;
}

/* Also "anything under vendor/" and "the generated files in gen/". */
static hf_strings read_place(hf_words *in) {
    size_t start = in->at;
    while (hf_words_take(in, HF_W_FILLER) || hf_words_take(in, HF_W_IN) ||
           hf_words_take(in, HF_W_FOLDER)) {
    }
    const hf_word *after = hf_words_peek(in, 1);
    if (is_path(in, after->text) &&
        hf_str_among(hf_words_peek(in, 0)->text,
                     "generated vendored legacy compiled root whole entire"))
        in->at++; /* Any other adjective may mean only some of them: "the old migrations/". */
    hf_strings patterns = read_one_place(in);
    if (patterns.count == 0)
        in->at = start;
    else
        skip_nouns(in);
    return patterns;
}

hf_strings hf_places_read(hf_words *in) {
    hf_strings all = {0};
    for (size_t end = in->at;; end = in->at) {
        bool goes_on = all.count == 0 || hf_words_take(in, HF_W_AND);
        hf_strings patterns = goes_on ? read_place(in) : (hf_strings){0};
        if (patterns.count == 0) {
            in->at = end;
            return all;
        }
        for (size_t i = 0; i < patterns.count; i++)
            hf_strings_add_unique(in->arena, &all, patterns.items[i]);
    }
}

static hf_thing read_path(hf_words *in) {
    size_t start = in->at;
    hf_strings patterns = read_place(in);
    if (patterns.count == 0 || patterns.items[0][0] == '!') {
        in->at = start;
        return (hf_thing){0};
    }
    hf_thing thing = {.kind = HF_THING_PATH, .matcher = hf_json_object(in->arena)};
    thing.name = patterns.count == 1 ? patterns.items[0] : hf_words_since(in, start);
    hf_json_set_strings(thing.matcher, "path", &patterns);
    return thing;
}

/* --- Commands --- */

static bool continues_command(const hf_words *in, hf_roles verb, bool after_flag) {
    const hf_word *word = hf_words_peek(in, 0);
    const hf_word *next = hf_words_peek(in, 1);
    if (word->is_break || word->is_quoted)
        return false;
    if (!hf_word_is_grammar(word) && !hf_word_is_plain(word->text))
        return !has_any(word->text, " '") && !hf_str_is(word->text, "/");
    if (hf_word_is(word, HF_W_SUBCOMMAND)) /* But "npm use pnpm" is two clauses. */
        return !after_flag && !(hf_word_is(word, HF_W_USE) && hf_word_is(next, HF_W_PROGRAM));
    if (hf_word_is_grammar(word) ||
        (after_flag && !hf_word_is(word, HF_W_BRANCH) && !hf_str_is(word->text, "origin")))
        return false;
    return hf_roles_have(verb, HF_W_RUN) || hf_word_is(word, HF_W_PROGRAM) ||
           !hf_str_ends(word->text, "s");
}

static hf_thing read_command(hf_words *in, hf_roles verb) {
    size_t start = in->at++;
    bool after_flag = false;
    while (in->at - start < MAX_COMMAND_WORDS && continues_command(in, verb, after_flag))
        after_flag |= is_flag(in->words.items[in->at++].text);
    return hf_thing_of_command(in, hf_words_since(in, start));
}

static bool has_verb(hf_roles verb) {
    return hf_roles_within(verb, HF_W_USE, HF_W_PREFIX);
}

static bool starts_command(const hf_words *in, hf_roles verb) {
    const hf_word *word = hf_words_peek(in, 0);
    const hf_word *next = hf_words_peek(in, 1);
    bool has_more = is_flag(next->text) || hf_word_is(next, HF_W_SUBCOMMAND);
    if (hf_word_is(word, HF_W_PROGRAM) && hf_word_is(word, HF_W_EVERYDAY))
        return has_more || (has_verb(verb) && !hf_is_upper(word->text.ptr[0]) &&
                            (!hf_word_is_grammar(word) || !hf_word_is(next, HF_W_PROGRAM)));
    if (hf_word_is(word, HF_W_PROGRAM) ||
        (hf_word_is(word, HF_W_WRAPPER) && has_any(word->text, " ")))
        return true;
    if (is_variable(word->text))
        return hf_word_is(next, HF_W_PROGRAM);
    if (hf_word_is_grammar(word) || word->term || is_flag(word->text))
        return false;
    bool is_script = hf_str_starts(word->text, "./") || hf_str_ends(word->text, ".sh");
    if (is_script && !hf_str_ends(word->text, "/") && (has_verb(verb) || has_more))
        return true;
    bool is_article = in->at > 0 && hf_str_among(hf_str_of(in->words.items[in->at - 1].key),
                                                 "a an the any our my your");
    bool is_prose = hf_word_is_plain(word->text) &&
                    (is_article || hf_str_ends(word->text, "s") || hf_str_ends(word->text, "ing"));
    return (has_verb(verb) && is_flag(next->text)) ||
           (hf_roles_have(verb, HF_W_RUN) && !is_prose && !has_any(word->text, "(") &&
            (!hf_word_is_plain(word->text) || has_more || hf_str_ends(word->text, "ctl")));
}

static bool is_quoted_command(const hf_words *in, hf_str text, hf_roles verb) {
    hf_str first = {0};
    hf_str rest = text;
    hf_str_next(&rest, ' ', &first);
    const char *program = hf_path_name(hf_str_copy(in->arena, first));
    if (hf_term_is(hf_words_term(in, hf_str_of(program)), HF_W_PROGRAM) ||
        hf_str_starts(first, "./") || (is_variable(first) && rest.len > 0))
        return !hf_str_ends(first, "/");
    return !has_any(text, "(") &&
           (hf_roles_have(verb, HF_W_RUN) || hf_str_find(text, " -") != HF_NOT_FOUND);
}

/* --- Code and libraries --- */

static hf_thing code_thing(hf_arena *arena, hf_str text) {
    hf_thing thing = {.kind = HF_THING_CODE, .name = hf_str_copy(arena, text)};
    thing.matcher = hf_json_object(arena);
    if (hf_str_ends(text, "(...)"))
        text.len -= strlen("...)");
    else if (hf_str_ends(text, "()"))
        text.len -= strlen(")");
    hf_json_set_text(thing.matcher, "content", hf_str_copy(arena, text));
    bool is_remark = text.ptr[0] == '@' || text.ptr[0] == '#' || hf_str_starts(text, "//") ||
                     (has_any(text, "-") && !has_any(text, "(>"));
    if (is_remark || has_any(text, "\"':")) {
        hf_json *in = hf_json_set_array(thing.matcher, "in");
        hf_json_push_text(in, "code");
        hf_json_push_text(in, is_remark ? "comments" : "strings");
    }
    return thing;
}

static hf_thing idiom_of(hf_arena *arena, const hf_word *word, hf_word_role role) {
    hf_err ignored;
    hf_thing thing = code_thing(arena, word->text);
    hf_str matcher = hf_term_value(word->term, role);
    if (matcher.len > 0)
        thing.matcher = hf_json_parse(arena, matcher, &ignored);
    thing.kind = role == HF_W_CODE ? HF_THING_CODE : HF_THING_COMMAND;
    thing.is_routine = role == HF_W_ROUTINE;
    thing.is_known = true;
    return thing;
}

static bool is_library(const hf_words *in, hf_roles verb) {
    const hf_word *word = hf_words_peek(in, 0);
    if (hf_term_is(word->term, HF_W_LIBRARY)) /* "mock" and "requests" are words too. */
        return has_verb(verb) || hf_word_is(hf_words_peek(in, 1), HF_W_PACKAGE) ||
               !hf_word_is(word, HF_W_PURPOSE);
    if (hf_word_is_grammar(word) || has_any(word->text, " (") || hf_word_is(word, HF_W_PURPOSE))
        return false;
    bool is_scoped = hf_str_starts(word->text, "@") && has_any(word->text, "/");
    return is_scoped || hf_word_is(hf_words_peek(in, 1), HF_W_PACKAGE) ||
           (hf_roles_have(verb, HF_W_IMPORT) && !hf_word_is(word, HF_W_PROGRAM));
}

static hf_thing library_of(hf_arena *arena, const hf_word *word) {
    hf_str name = hf_term_value(word->term, HF_W_LIBRARY);
    bool is_known = hf_term_is(word->term, HF_W_LIBRARY);
    if (name.len == 0)
        name = is_known ? hf_str_of(word->key) : word->text;
    return (hf_thing){.kind = HF_THING_LIBRARY,
                      .name = hf_str_copy(arena, name),
                      .term = word->term,
                      .is_known = is_known};
}

/* --- Choosing --- */

/* "any" is a type only where nothing follows that it could be the article of. */
static bool is_idiom_here(const hf_words *in) {
    const hf_word *next = hf_words_peek(in, 1);
    return !hf_words_at(in, HF_W_FILLER) || next->is_break || hf_str_starts(next->text, "type") ||
           hf_word_is(next, HF_W_IN) || hf_word_is(next, HF_W_STANDING) ||
           hf_word_is(next, HF_W_FOR) || hf_word_is(next, HF_W_COPULA);
}

static hf_thing read_word(hf_words *in, hf_roles verb) {
    const hf_word *word = hf_words_peek(in, 0);
    const char *name = hf_str_copy(in->arena, word->text);
    if (hf_term_is(word->term, HF_W_CODE) && is_idiom_here(in))
        return idiom_of(in->arena, word, HF_W_CODE);
    if (hf_term_is(word->term, HF_W_ACTIVITY))
        return idiom_of(in->arena, word, HF_W_ACTIVITY);
    if (is_flag(word->text))
        return (hf_thing){.kind = HF_THING_FLAG, .name = name};
    if (is_library(in, verb))
        return library_of(in->arena, word);
    if (hf_term_is(word->term, HF_W_ROUTINE))
        return idiom_of(in->arena, word, HF_W_ROUTINE);
    if (word->is_quoted && is_quoted_command(in, word->text, verb))
        return hf_thing_of_command(in, name);
    if (is_variable(word->text) && !hf_word_is(hf_words_peek(in, 1), HF_W_PROGRAM))
        return (hf_thing){.kind = HF_THING_ENV, .name = name};
    return (hf_thing){0};
}

static hf_thing read_bare(hf_words *in, hf_roles verb) {
    const hf_word *word = hf_words_peek(in, 0);
    if (word->is_break || word->text.len > MAX_NAME_BYTES)
        return (hf_thing){0};
    hf_thing thing = read_word(in, verb);
    bool has_flag = thing.kind == HF_THING_COMMAND && is_flag(hf_words_peek(in, 1)->text);
    if (thing.is_routine && has_flag && hf_json_text(thing.matcher, "command")) {
        /* "push --force" is git's. */
        const char *command = hf_json_text(thing.matcher, "command");
        in->at += 2;
        return hf_thing_of_command(
            in, hf_format(in->arena, "%s %s", command, hf_words_since(in, in->at - 1)));
    }
    if (thing.kind) {
        in->at++;
        return thing;
    }
    if (!word->is_quoted && starts_command(in, verb))
        return read_command(in, verb);
    bool is_file =
        is_path(in, word->text) || (is_dotfile(word->text) && !hf_roles_have(verb, HF_W_USE));
    if (is_file || (!has_verb(verb) && hf_word_is(hf_words_peek(in, 1), HF_W_FOLDER)))
        return read_path(in);
    if (word->is_quoted || (is_code(word->text) && !word->term)) {
        in->at++;
        return code_thing(in->arena, word->text);
    }
    if (has_verb(verb))
        return (hf_thing){0};
    return read_path(in);
}

/* "the system gradle", "the deprecated ioutil": one word between an article and a known name. */
static bool is_adjective(const hf_words *in) {
    const hf_word *word = hf_words_peek(in, 0);
    const hf_word *next = hf_words_peek(in, 1);
    return hf_word_is_plain(word->text) &&
           (!hf_word_is_grammar(word) || hf_word_is(word, HF_W_OUTDATED)) &&
           ((hf_word_is(next, HF_W_PROGRAM) && !hf_word_is(next, HF_W_EVERYDAY)) ||
            hf_word_is(next, HF_W_CODE) || hf_word_is(next, HF_W_LIBRARY) || next->is_quoted);
}

hf_thing hf_thing_read(hf_words *in, hf_roles verb) {
    size_t start = in->at;
    bool is_on_files = hf_roles_within(verb, HF_W_TOUCH, HF_W_READ);
    hf_thing thing = is_on_files ? read_path(in) : read_bare(in, verb);
    while (!thing.kind && !is_on_files && hf_words_take(in, HF_W_FILLER))
        thing = read_bare(in, verb);
    if (!thing.kind && !is_on_files && in->at > start && is_adjective(in)) {
        in->at++;
        thing = read_bare(in, verb);
    }
    if (!thing.kind && hf_roles_have(verb, HF_W_ADD)) {
        in->at = start;
        thing = read_path(in);
    }
    if (thing.kind == HF_THING_CODE && hf_words_at(in, HF_W_PURPOSE) &&
        !hf_word_is_grammar(hf_words_peek(in, 0)))
        in->at++; /* "print() debugging" */
    if (thing.kind)
        skip_nouns(in);
    else
        in->at = start;
    /* "the deploy script ./deploy.sh": the name says more than the description. */
    const hf_word *name = hf_words_peek(in, 0);
    if (thing.is_routine && (name->is_quoted || hf_str_starts(name->text, "./")))
        return hf_thing_read(in, verb);
    return thing;
}

hf_things hf_things_read(hf_words *in, hf_roles verb) {
    hf_things things = {0};
    size_t sure_count = 0; /* Commas make a list only if an "and" or "or" closes it. */
    size_t sure_end = in->at;
    for (bool is_sure = true;;) {
        hf_thing thing = hf_thing_read(in, verb);
        if (!thing.kind || (things.count > 0 && hf_words_at(in, HF_W_COPULA) && has_verb(verb)))
            break;
        *HF_PUSH(in->arena, &things) = thing;
        if (is_sure) {
            sure_count = things.count;
            sure_end = in->at;
        }
        bool has_comma = hf_str_is(hf_words_peek(in, 0)->text, ",");
        in->at += has_comma;
        is_sure = hf_words_take(in, HF_W_AND);
        if (!is_sure && !has_comma)
            break;
    }
    things.count = sure_count;
    in->at = sure_end;
    return things;
}
