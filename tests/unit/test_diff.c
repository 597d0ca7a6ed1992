/* The line diff, on random texts. */
#include "unit.h"

#include "code/diff.h"

static hf_str random_text(uint64_t *seed) {
    hf_buf text = {.arena = &test_arena};
    for (size_t lines = random_below(seed, 14); lines > 0; lines--)
        hf_buf_printf(&text, "line %zu\n", random_below(seed, 4));
    return hf_buf_str(&text);
}

static void test_hunks_rebuild_the_text_and_kept_lines_are_followed(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        hf_str before = random_text(&seed);
        hf_str after = random_text(&seed);
        hf_diff diff = hf_diff_texts(&test_arena, before, after);
        hf_buf rebuilt = {.arena = &test_arena};
        int line = 1;
        for (size_t i = 0; i <= diff.hunks.count; i++) {
            const hf_hunk *hunk = i < diff.hunks.count ? &diff.hunks.items[i] : NULL;
            for (; line < (hunk ? hunk->before.first : (int)diff.before.count + 1); line++) {
                hf_str kept = hf_lines_text(before, (hf_span){line, line});
                hf_span moved = hf_diff_follow(&diff, (hf_span){line, line});
                assert_true(hf_str_equal(kept, hf_lines_text(after, moved)));
                hf_buf_add(&rebuilt, kept);
            }
            if (hunk) {
                hf_buf_add(&rebuilt, hf_lines_text(after, hunk->after));
                line = hunk->before.last + 1;
            }
        }
        assert_true(hf_str_equal(hf_buf_str(&rebuilt), after));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hunks_rebuild_the_text_and_kept_lines_are_followed),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_arena);
}
