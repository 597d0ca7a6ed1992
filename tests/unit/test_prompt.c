#include "unit.h"

#include "journal/prompt.h"

static const char *own_words(const char *prompt) {
    hf_strings sentences = hf_prompt_sentences(&test_arena, prompt);
    return hf_strings_join(&test_arena, &sentences, "|");
}

static void test_keeps_only_what_the_user_typed(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"Fix it. Then run `a. b` e.g. twice!", "Fix it.|Then run `a. b` e.g. twice!"},
        {"Say \"Stop. Never rm\" there", "Say \"Stop. Never rm\" there"},
        {"Three things:\n- one\n2. two\n    - three", "Three things:|one|two|three"},
        {"## Rules\n- no npm", "no npm"},
        {"see\n````\n```\nnever x\n```\n````\nthanks", "see|thanks"},
        {"see ```never x``` thanks", "see|thanks"},
        {"see\n```\nnever closed", "see"},
        {"> never x\nagreed", "agreed"},
        {"\"Never x.\nNever y.\"\nis that right?", "is that right?"},
        {"<system-reminder>\nnever x\n</system-reminder>\nhello", "hello"},
        {"hi <ide_selection>never x</ide_selection> there", "hi|there"},
        {"<task-notification>\nnever x", ""},
        {"never use <div> for buttons", "never use <div> for buttons"},
        {"npm ERR! code 1\nDo not use this.\n\nhelp", "help"},
        {"TypeError: x\n    at f (a.js:1:2)\nplease fix", "please fix"},
        {"2026-01-02 10:00:01 never use x", ""},
        {"a.c:3:1: warning: never use gets", ""},
        {"look at a.c:3:1 first", "look at a.c:3:1 first"},
        {"diff --git a b\n@@ -1 +1 @@\n-never x\n+always y\n\nok?", "ok?"},
        {"// never call this\nfoo();", ""},
        {"the docs say:\n\nNever x.\n\nNever y.\n\ndo we care?", "the docs say:|do we care?"},
        {"got this:\nerror: no\n\nnever use x\n\nthanks", "got this:|never use x|thanks"},
        {"- [user, r1234567] use pnpm, not npm", ""},
        {"Note: never use x", "Note: never use x"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++)
        assert_string_equal(own_words(cases[i][0]), cases[i][1]);
}

static void test_a_huge_prompt_gives_its_two_ends(void **state) {
    (void)state;
    hf_buf prompt = {.arena = &test_arena};
    hf_buf_puts(&prompt, "first\n```\n");
    for (size_t i = 0; i < 100000; i++)
        hf_buf_puts(&prompt, "never <a-b> use this\n");
    hf_buf_puts(&prompt, "```\nlast");
    assert_string_equal(own_words(hf_buf_text(&prompt)), "first|last");
}

static void test_every_sentence_is_part_of_the_prompt(void **state) {
    (void)state;
    static const char *const pieces[] = {"\n", "\n\n", "```", "\"", "<a-b>", "</a-b>", "<",  "> ",
                                         ". ", "word", " ",   "“",  "says:", "error:", "- ", "`"};
    uint64_t seed = 1;
    for (size_t round = 0; round < 3000; round++) {
        hf_buf prompt = {.arena = &test_arena};
        for (size_t i = random_below(&seed, 20); i > 0; i--)
            hf_buf_puts(&prompt, pieces[random_below(&seed, HF_COUNT(pieces))]);
        hf_strings sentences = hf_prompt_sentences(&test_arena, hf_buf_text(&prompt));
        for (size_t i = 0; i < sentences.count; i++)
            assert_true(hf_contains(hf_buf_text(&prompt), sentences.items[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_keeps_only_what_the_user_typed),
        cmocka_unit_test(test_a_huge_prompt_gives_its_two_ends),
        cmocka_unit_test(test_every_sentence_is_part_of_the_prompt),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_arena);
}
