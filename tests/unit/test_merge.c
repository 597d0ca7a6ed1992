#include "unit.h"

#include "share/team/item_file.h"

#define ID "m0123456789abcdefghj"

static hf_version version_of(int64_t revision, hf_version_state state, const char *text,
                             const char *origin) {
    hf_json *fields = hf_json_object(&test_arena);
    hf_json_set_text(fields, "text", text);
    hf_json_set_text(fields, "asserted_by", origin);
    return hf_version_make(&test_arena, ID, revision, state, fields);
}

/* From few values, so that ties at every level are common. */
static hf_version random_version(uint64_t *seed) {
    static const char *const texts[] = {"a", "b", "é"};
    if (random_below(seed, 12) == 0)
        return (hf_version){0};
    int64_t revision = 1 + (int64_t)random_below(seed, 3);
    hf_version_state state = (hf_version_state)random_below(seed, HF_VERSION_PURGED + 1);
    const char *text = texts[random_below(seed, HF_COUNT(texts))];
    return version_of(revision, state, text, random_below(seed, 2) ? "user" : "agent");
}

static const char *shown(hf_version version) {
    return version.id ? hf_version_dump(&test_arena, &version) : "none";
}

static void test_merge_is_commutative_associative_and_idempotent(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int i = 0; i < 3000; i++) {
        hf_version a = random_version(&seed);
        hf_version b = random_version(&seed);
        hf_version c = random_version(&seed);
        hf_version both = hf_version_merge(a, b);
        assert_string_equal(shown(both), shown(hf_version_merge(b, a)));
        assert_string_equal(shown(hf_version_merge(a, a)), shown(a));
        assert_string_equal(shown(hf_version_merge(both, b)), shown(both));
        assert_string_equal(shown(hf_version_merge(both, c)),
                            shown(hf_version_merge(a, hf_version_merge(b, c))));
    }
}

static void test_what_wins(void **state) {
    (void)state;
    hf_version first = version_of(1, HF_VERSION_ACTIVE, "z", "user");
    hf_version edited = version_of(2, HF_VERSION_ACTIVE, "y", "user");
    hf_version retired = version_of(2, HF_VERSION_RETIRED, "a", "user");
    hf_version revived = version_of(3, HF_VERSION_ACTIVE, "a", "user");
    hf_version purged = version_of(2, HF_VERSION_PURGED, "a", "user");
    assert_string_equal(shown(hf_version_merge(first, edited)), shown(edited));
    assert_string_equal(shown(hf_version_merge(first, retired)), shown(retired));
    assert_string_equal(shown(hf_version_merge(edited, retired)), shown(retired));
    assert_string_equal(shown(hf_version_merge(retired, revived)), shown(revived));
    assert_string_equal(shown(hf_version_merge(revived, purged)),
                        "{\"state\":\"purged\",\"revision\":2}");
}

static const char *random_text(uint64_t *seed) {
    static const char *const pieces[] = {"a", " ", ": ",  "\n", "---", "\"", "'",  "[",      "{",
                                         "#", "é", "- x", "\\", "\t",  "7",  "\r", "\n---\n"};
    hf_buf text = {.arena = &test_arena};
    for (size_t count = random_below(seed, 6); count > 0; count--)
        hf_buf_puts(&text, pieces[random_below(seed, HF_COUNT(pieces))]);
    return hf_buf_text(&text);
}

static void test_a_file_gives_back_what_was_written(void **state) {
    (void)state;
    uint64_t seed = 11;
    for (int i = 0; i < 1500; i++) {
        hf_json *fields = hf_json_object(&test_arena);
        const char *start = random_text(&seed);
        hf_json_set_text(fields, "text",
                         hf_format(&test_arena, "%sx%s", start, random_text(&seed)));
        hf_json_set_text(fields, "topic", random_text(&seed));
        hf_json_push_text(hf_json_set_array(fields, "reasons"), random_text(&seed));
        hf_version written = hf_version_make(&test_arena, ID, 1 + i % 3, i % 3, fields);
        const char *file = hf_item_file_format(&test_arena, &written);
        hf_version read;
        hf_err err;
        if (hf_item_file_parse(&test_arena, ID, hf_str_of(file), &read, &err) != HF_OK)
            fail_msg("%s in:\n%s", err.message, file);
        assert_string_equal(shown(read), shown(written));
    }
}

static void test_a_damaged_file_is_read_or_refused_with_a_reason(void **state) {
    (void)state;
    static const char sound[] = "---\nrevision: 2\nkind: fact\nreasons:\n  - \"a: b\"\nanchors:\n"
                                "  - {\"path\":\"a.c\"}\nvalid_from: 2026-01-02\n---\n\nText\n";
    static const char damage[] = "-:\n \"'[{#0\xff";
    uint64_t seed = 13;
    for (int i = 0; i < 3000; i++) {
        char *file = hf_copy(&test_arena, sound);
        for (int j = 0; j < 3; j++) {
            size_t at = random_below(&seed, sizeof sound - 1);
            file[at] = damage[random_below(&seed, sizeof damage)];
        }
        hf_version read;
        hf_err err = {0};
        if (hf_item_file_parse(&test_arena, ID, (hf_str){file, sizeof sound - 1}, &read, &err))
            assert_false(hf_empty(err.message));
        else
            assert_non_null(hf_json_text(read.fields, "text"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_merge_is_commutative_associative_and_idempotent),
        cmocka_unit_test(test_what_wins),
        cmocka_unit_test(test_a_file_gives_back_what_was_written),
        cmocka_unit_test(test_a_damaged_file_is_read_or_refused_with_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_arena);
}
