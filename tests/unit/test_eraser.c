#include "unit.h"

#include "base/json.h"
#include "scan/eraser.h"

static const char *erased(const char *passage, const char *text) {
    hf_eraser eraser = {.arena = &test_arena};
    hf_eraser_add(&eraser, hf_str_of(passage));
    return hf_or(hf_erase(&eraser, &test_arena, hf_str_of(text)), text);
}

static void test_erases_the_passage_and_nothing_else(void **state) {
    (void)state;
    static const struct {
        const char *passage;
        const char *text;
        const char *want;
    } cases[] = {
        {"The port is 80", "So the  PORT is `80`, right?", "So (purged)`, right?"},
        {"The port is 80", "The port is 8080", "The port is 8080"},
        {"The port is eighty", "- The port is eig\u2026 and on", "- (purged)\u2026 and on"},
        {"test", "a test", "a test"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++)
        assert_string_equal(erased(cases[i].passage, cases[i].text), cases[i].want);
}

static void test_json_stays_valid_and_loses_the_passage(void **state) {
    (void)state;
    static const char PARTS[][8] = {" ",      "\n",     "\t",   "\"",  "\\",   "\\n",
                                    "/",      "n",      "t",    "u00", "\x01", "\u00e9",
                                    "\u2026", "\u4e16", "word", "7",   ","};
    uint64_t seed = 2;
    for (int round = 0; round < 3000; round++) {
        hf_buf passage = {.arena = &test_arena};
        hf_buf_puts(&passage, "zanzibar ");
        for (size_t count = random_below(&seed, 8); count > 0; count--)
            hf_buf_puts(&passage, PARTS[random_below(&seed, HF_COUNT(PARTS))]);
        hf_buf_puts(&passage, " zanzibar");
        const char *text = hf_buf_text(&passage);
        hf_json *object = hf_json_object(&test_arena);
        hf_json_set_text(object, "text", text);
        hf_json_set_text(object, "other", "kept");
        const char *json = erased(text, hf_json_dump(&test_arena, object));
        hf_err err;
        const hf_json *read = hf_json_parse(&test_arena, hf_str_of(json), &err);
        if (!hf_equal(hf_json_text(read, "other"), "kept") || hf_contains(json, "zanzibar") ||
            hf_contains(erased(text, text), "zanzibar"))
            fail_msg("'%s' became %s", text, json);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_erases_the_passage_and_nothing_else),
        cmocka_unit_test(test_json_stays_valid_and_loses_the_passage),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_arena);
}
