/* command.c: turns a command line, as a user would cite it, into a matcher. */
#include "base/path.h"
#include "rules/directive/thing.h"

#include <string.h>

enum {
    MAX_CLUSTER = 3,
    MAX_WRAPPER_WORDS = 3
};

/* A name such as "db:reset" is a task of one of these. */
static const char TASK_RUNNERS[] = "npm|pnpm|yarn|bun|rails|rake|php|composer|gradle|gradlew|task";

static const char *with_synonyms(const hf_words *in, const char *program, const char *word) {
    const char *key = hf_format(in->arena, "%s %s", hf_or(program, ""), word);
    hf_str same = hf_term_value(hf_words_term(in, hf_str_of(key)), HF_W_SAME);
    hf_strings spellings = hf_strings_split(in->arena, same, '|');
    return hf_strings_contain(&spellings, word) ? hf_str_copy(in->arena, same) : word;
}

hf_strings hf_flag_patterns(const hf_words *in, const char *program, const char *flag) {
    hf_strings patterns = {0};
    size_t letters = strlen(flag) - 1;
    bool is_cluster = program && letters <= MAX_CLUSTER && hf_is_letter(flag[1]) &&
                      !hf_term_is(hf_words_term(in, hf_str_of(program)), HF_W_ONE_DASH);
    if (!is_cluster)
        hf_strings_add(in->arena, &patterns, with_synonyms(in, program, flag));
    for (size_t i = 1; is_cluster && i <= letters; i++)
        hf_strings_add(in->arena, &patterns,
                       with_synonyms(in, program, hf_format(in->arena, "-%c", flag[i])));
    return patterns;
}

static bool is_flag(const char *word) {
    return word[0] == '-' && word[1] && !hf_equal(word, "--");
}

/* How many words from `first` on are a wrapper that has a program after it. */
static size_t wrapper_length(const hf_words *in, const hf_strings *words, size_t first) {
    for (size_t count = MAX_WRAPPER_WORDS; count > 0; count--) {
        if (first + count >= words->count || is_flag(words->items[first + count]))
            continue;
        hf_strings part = {.items = words->items + first, .count = count};
        const hf_term *term = hf_words_term(in, hf_str_of(hf_strings_join(in->arena, &part, " ")));
        if (hf_term_is(term, HF_W_WRAPPER) && hf_term_value(term, HF_W_WRAPPER).len == 0)
            return count;
    }
    return 0;
}

static void set_list(hf_json *matcher, const char *key, const hf_strings *list) {
    if (list->count > 0)
        hf_json_set_strings(matcher, key, list);
}

/* Reads variables and a wrapper into `matcher`, and returns where the program is. */
static size_t read_prefix(const hf_words *in, const hf_strings *words, hf_json *matcher) {
    hf_strings env = {0};
    size_t at = 0;
    while (at + 1 < words->count && hf_contains(words->items[at], "="))
        hf_strings_add(in->arena, &env, words->items[at++]);
    set_list(matcher, "env", &env);
    hf_strings wrapper = {.items = words->items + at, .count = wrapper_length(in, words, at)};
    if (wrapper.count > 0) {
        const char *text = hf_strings_join(in->arena, &wrapper, " ");
        hf_json_set_text(matcher, "wrappers", hf_ends(text, " -m") ? "python|python3" : text);
    }
    return at + wrapper.count;
}

hf_thing hf_thing_of_command(const hf_words *in, const char *line) {
    hf_arena *arena = in->arena;
    hf_strings words = hf_strings_split(arena, hf_str_of(line), ' ');
    if (words.count == 0 || strpbrk(line, "|&;<>$"))
        return (hf_thing){0};
    hf_thing thing = {.kind = HF_THING_COMMAND, .name = line, .matcher = hf_json_object(arena)};
    size_t at = read_prefix(in, &words, thing.matcher);
    char *program = hf_copy(arena, hf_path_name(words.items[at]));
    thing.term = hf_words_term(in, hf_str_of(program));
    thing.is_known = hf_term_is(thing.term, HF_W_PROGRAM);
    bool is_shouted = thing.is_known && hf_is_upper(program[0]);
    for (char *letter = program; is_shouted && *letter; letter++)
        *letter = hf_lower(*letter);

    hf_buf command = {.arena = arena};
    hf_str spellings = hf_term_value(thing.term, HF_W_PROGRAM);
    hf_strings flags = {0};
    hf_strings args = {0};
    if (!thing.is_known && hf_contains(program, ":")) {
        spellings = hf_str_of(TASK_RUNNERS);
        hf_strings_add(arena, &args, program);
    }
    hf_buf_add(&command, spellings.len > 0 ? spellings : hf_str_of(program));
    for (at++; at < words.count; at++) {
        const char *word = words.items[at];
        if (is_flag(word)) {
            hf_strings patterns = hf_flag_patterns(in, program, word);
            for (size_t i = 0; i < patterns.count; i++)
                hf_strings_add(arena, &flags, patterns.items[i]);
        } else if (flags.count + args.count == 0 && hf_is_letter(word[0])) {
            hf_buf_printf(&command, " %s", with_synonyms(in, program, word));
        } else if (!hf_str_among(hf_str_of(word), "-- ... ./...")) {
            hf_strings_add(arena, &args, word);
        }
    }
    hf_json_set_text(thing.matcher, "command", hf_buf_text(&command));
    set_list(thing.matcher, "flags", &flags);
    set_list(thing.matcher, "args", &args);
    thing.kind = hf_empty(program) ? HF_THING_NONE : HF_THING_COMMAND;
    return thing;
}
