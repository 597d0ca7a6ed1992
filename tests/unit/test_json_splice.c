/* Changing a JSON document in its own text. */
#include "unit.h"

#include "setup/json5.h"
#include "setup/json_splice.h"

static bool has_comments;

static void add_space(hf_buf *out, uint64_t *seed) {
    static const char *const spaces[] = {"", "", " ", "\n  ", "\r\n\t", "/* }, */", " // \"]\n "};
    hf_buf_puts(out, spaces[random_below(seed, HF_COUNT(spaces) - (has_comments ? 0 : 2))]);
}

static void add_value(hf_buf *out, uint64_t *seed, int depth) {
    static const char *const scalars[] = {"1.50", "-0",  "1e3",  "true",         "null",
                                          "{}",   "[ ]", "\"\"", "\"a\\\"}],\"", "\"\\u00e9\\/é\""};
    size_t shape = depth == 0  ? 0
                   : depth < 4 ? random_below(seed, 4)
                               : 2; /* Object, array, other. */
    if (shape > 1) {
        hf_buf_puts(out, scalars[random_below(seed, HF_COUNT(scalars))]);
        return;
    }
    hf_buf_putc(out, "{["[shape]);
    for (size_t i = 0, count = 1 + random_below(seed, 3); i < count; i++) {
        hf_buf_puts(out, i > 0 ? "," : "");
        add_space(out, seed);
        if (shape == 0)
            hf_buf_printf(out, "\"k:%zu\"%s:", i, random_below(seed, 2) ? " " : "");
        add_space(out, seed);
        add_value(out, seed, depth + 1);
    }
    add_space(out, seed);
    hf_buf_putc(out, "}]"[shape]);
}

static hf_json *parse(const char *text) {
    hf_err err;
    hf_json *value = hf_json_parse(&test_arena, hf_str_of(text), &err);
    if (!value)
        fail_msg("%s in %s", err.message, text);
    return value;
}

/* Adds a member to the root and to its first member, if that has any. */
static void extend(hf_json *root) {
    hf_json *first = hf_json_get(root, "k:0");
    if (hf_json_count(first) > 0)
        hf_json_set_text(hf_json_push_object(first), "new", "a \"path\"");
    else if (hf_json_get(first, "k:0"))
        hf_json_set_array(first, "new");
    hf_json_push_text(hf_json_set_array(root, "new\n"), "x");
}

static void test_a_change_says_what_is_wanted_and_can_be_undone(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 2000; round++) {
        uint64_t seed = round;
        hf_buf old = {.arena = &test_arena};
        add_space(&old, &seed);
        add_value(&old, &seed, 0);
        add_space(&old, &seed);
        hf_json *wanted = parse(old.ptr);
        extend(wanted);
        const char *changed = hf_json_splice(&test_arena, hf_buf_str(&old), wanted);
        if (!json_object_equal(parse(changed), wanted))
            fail_msg("%s became %s", old.ptr, changed);
        assert_string_equal(hf_json_splice(&test_arena, hf_str_of(changed), parse(old.ptr)),
                            old.ptr);
        hf_arena_release(&test_arena);
    }
}

static size_t count_comments(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += hf_starts(text, "/* }, */") || hf_starts(text, "// \"]");
    return count;
}

static hf_json *parse_commented(const char *text) {
    return parse(hf_str_copy(&test_arena, hf_json5_without_comments(&test_arena, hf_str_of(text))));
}

static void test_comments_survive_a_change_and_its_undoing(void **state) {
    (void)state;
    has_comments = true;
    for (uint64_t round = 0; round < 500; round++) {
        uint64_t seed = round;
        hf_buf old = {.arena = &test_arena};
        add_value(&old, &seed, 0);
        hf_json *wanted = parse_commented(old.ptr);
        extend(wanted);
        const char *changed = hf_json5_splice(&test_arena, hf_buf_str(&old), wanted);
        const char *undone =
            hf_json5_splice(&test_arena, hf_str_of(changed), parse_commented(old.ptr));
        if (!json_object_equal(parse_commented(changed), wanted) ||
            count_comments(changed) != count_comments(old.ptr) || !hf_equal(undone, old.ptr))
            fail_msg("%s became %s and then %s", old.ptr, changed, undone);
        hf_arena_release(&test_arena);
    }
    has_comments = false;
}

static void test_new_members_follow_the_layout(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{\"a\":1}", "{\"a\":1,\"b\": [2]}"},
        {"{\n\t\"a\": 1\n}\n", "{\n\t\"a\": 1,\n\t\"b\": [\n\t\t2\n\t]\n}\n"},
        {"{\r\n \"gone\": 0,\r\n \"a\": 1\r\n}", "{\r\n \"a\": 1,\r\n \"b\": [\r\n  2\r\n ]\r\n}"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++)
        assert_string_equal(
            hf_json_splice(&test_arena, hf_str_of(cases[i][0]), parse("{\"a\":1,\"b\":[2]}")),
            cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_change_says_what_is_wanted_and_can_be_undone),
        cmocka_unit_test(test_comments_survive_a_change_and_its_undoing),
        cmocka_unit_test(test_new_members_follow_the_layout),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_arena);
}
