/* guard_words.c: what guards read and say in prose. The wording is in packs/guards/shared.txt. */
#include "base/text.h"
#include "journal/prompt.h"
#include "rules/guard_parts.h"

#include <string.h>

enum {
    MAX_TYPED_BYTES = 4096,
    MAX_BARE_FAILURE_BYTES = 160
};

/* Quotes differ between what is typed and what is run; a backtick marks where a command ends. */
static const char *plain(hf_arena *arena, const char *text) {
    hf_buf out = {.arena = arena};
    for (const char *at = text; *at; at++)
        if (*at != '"' && *at != '\'')
            hf_buf_putc(&out, *at);
    return hf_text_one_line(arena, hf_buf_str(&out), MAX_TYPED_BYTES);
}

static bool sentence_orders(hf_arena *arena, const hf_guard *words, const char *sentence,
                            const char *command) {
    const char *at = strstr(sentence, command);
    if (!at || (at > sentence && !strchr(" `(:/", at[-1])))
        return false;
    const char *after = at + strlen(command);
    const char *around = hf_format(arena, "%.*s COMMAND %s", (int)(at - sentence), sentence, after);
    return hf_guard_finds(arena, words, "ends", after) &&
           !hf_guard_finds(arena, words, "doubts", around);
}

/* A command on a line of its own, perhaps in a code block, needs prose that asks for it. */
static bool block_orders(hf_arena *arena, const hf_guard *words, const char *prompt,
                         const char *prose, const char *command) {
    for (hf_str rest = hf_str_of(prompt), line; hf_str_next_line(&rest, &line);)
        if (line.len <= MAX_TYPED_BYTES &&
            hf_equal(plain(arena, hf_str_copy(arena, line)), command))
            return (hf_empty(prose) || hf_guard_finds(arena, words, "orders", prose)) &&
                   !hf_guard_finds(arena, words, "doubts", prose);
    return false;
}

static bool prompt_orders(hf_arena *arena, const char *prompt, const char *text) {
    const char *command = plain(arena, text);
    hf_guard words = hf_guard_shared("typed");
    hf_strings sentences = hf_prompt_sentences(arena, prompt);
    hf_buf prose = {.arena = arena};
    for (size_t i = 0; i < sentences.count; i++) {
        const char *sentence = plain(arena, sentences.items[i]);
        if (hf_equal(sentence, command))
            continue;
        if (sentence_orders(arena, &words, sentence, command))
            return true;
        hf_buf_printf(&prose, "%s\n", sentence);
    }
    return block_orders(arena, &words, prompt, hf_buf_text(&prose), command);
}

bool hf_guard_was_typed(const hf_guard_case *it, const char *prompt) {
    const hf_shell_command *command = it->command;
    if (!it->call->command || strlen(it->call->command) >= MAX_TYPED_BYTES)
        return false;
    if (prompt_orders(it->arena, prompt, it->call->command))
        return true;
    /* A part of the line will do only if its own words say all that it does. */
    bool stands_alone = command && command->args.count > 0 && !command->piped_from &&
                        !command->input && !command->wrapper &&
                        hf_equal(command->cwd, hf_proposal_command_at(it->call, 0)->cwd);
    return stands_alone &&
           prompt_orders(it->arena, prompt, hf_shell_command_text(it->arena, command));
}

const char *hf_guard_handling_rules(hf_req *req) {
    const char *level = hf_config_text(&req->config, "guards.sensitivity");
    if (hf_equal(level, "normal"))
        return NULL;
    hf_guard section = hf_guard_shared("sensitivity");
    hf_strings rules = hf_guard_values(&req->arena, &section, "sensitive");
    hf_strings stricter = hf_guard_values(&req->arena, &section, "restricted");
    for (size_t i = 0; i < stricter.count && hf_equal(level, "restricted"); i++)
        hf_strings_add(&req->arena, &rules, stricter.items[i]);
    return hf_format(&req->arena, "This project is marked %s. Its handling rules:\n- %s", level,
                     hf_strings_join(&req->arena, &rules, "\n- "));
}

const char *hf_guard_result_fault(hf_arena *arena, const char *message) {
    hf_guard section = hf_guard_shared("result");
    hf_str text = hf_str_trim(hf_str_of(message));
    if (text.len > MAX_BARE_FAILURE_BYTES)
        return NULL;
    message = hf_str_copy(arena, text);
    if (hf_guard_finds(arena, &section, "empty", message))
        return hf_guard_value(arena, &section, "if_empty");
    return hf_guard_finds(arena, &section, "failed", message)
               ? hf_guard_value(arena, &section, "if_failed")
               : NULL;
}
