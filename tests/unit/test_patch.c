/* The edits of a patch, applied as an hf_edit is defined, give the file that the patch gives. */
#include "unit.h"

#include "base/file.h"
#include "hosts/patch.h"

#include <stdlib.h>
#include <unistd.h>

static const char *patched(const char *text, const char *body) {
    char path[] = "/tmp/holdfast-patch-XXXXXX";
    int fd = mkstemp(path);
    assert_true(hf_file_write_all(fd, hf_str_of(text)));
    close(fd);
    hf_event event = {.kind = HF_EVENT_PRE_TOOL, .cwd = "/"};
    hf_patch_decode(&(hf_tool_call){.arena = &test_arena, .event = &event, .tool = &event.tool},
                    hf_format(&test_arena, "*** Begin Patch\n*** Update File: %s\n%s*** End Patch",
                              path, body));
    unlink(path);
    for (size_t i = 0; i < event.tool.edits.count; i++) {
        const hf_edit *edit = &event.tool.edits.items[i];
        size_t at = hf_empty(edit->old_text) ? 0 : hf_str_find(hf_str_of(text), edit->old_text);
        assert_true(at != HF_NOT_FOUND);
        text = hf_format(&test_arena, "%.*s%s%s", (int)at, text, edit->new_text,
                         hf_empty(edit->old_text) ? "" : text + at + strlen(edit->old_text));
    }
    return text;
}

static void test_hunks_land_where_the_host_puts_them(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"f:\n x\ng:\n x\n", "@@ g:\n- x\n+ y\n", "f:\n x\ng:\n y\n"},
        {"a\na\n", "@@\n+b\n", "a\na\nb\n"},
        {"a", "@@\n+b\n", "a\nb\n"},
        {"", "@@\n+b\n", "b\n"},
        {"a\nb", "@@\n-b\n+c\n", "a\nc\n"},
        {"ax\nx  \n", "@@\n-x\n+y\n", "ax\ny\n"},
        {"x\nx\nx\n", "@@\n x\n+1\n@@\n x\n+2\n", "x\n1\nx\n2\nx\n"},
        {"a\nb\n", "*** Move to: new\n@@\n-b\n+c\n", "a\nc\n"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++)
        assert_string_equal(patched(cases[i][0], cases[i][1]), cases[i][2]);
}

static void test_any_text_is_read_safely(void **state) {
    (void)state;
    static const char *const lines[] = {"@@\n",
                                        "@@ a\n",
                                        " a\n",
                                        "-a\n",
                                        "-b\n",
                                        "+a\n",
                                        "\n",
                                        "+\r\n",
                                        "*** Move to: x\n",
                                        "*** Move to:\n",
                                        "*** Add File:\n",
                                        "*** Update File: /dev/null\n",
                                        "*** Delete File: y\n",
                                        "*** End of File\n",
                                        "*** End Patch\n",
                                        "-"};
    for (uint64_t round = 0; round < 3000; round++) {
        uint64_t seed = round;
        hf_buf patch = {.arena = &test_arena};
        for (size_t i = random_below(&seed, 12); i > 0; i--)
            hf_buf_puts(&patch, lines[random_below(&seed, HF_COUNT(lines))]);
        hf_event event = {.kind = HF_EVENT_PRE_TOOL, .cwd = "/absent"};
        hf_patch_decode(&(hf_tool_call){.arena = &test_arena, .event = &event, .tool = &event.tool},
                        hf_buf_text(&patch));
        for (size_t i = 0; i < event.tool.edits.count; i++)
            assert_true(hf_starts(event.tool.edits.items[i].path, "/") &&
                        event.tool.edits.items[i].new_text);
        hf_arena_release(&test_arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hunks_land_where_the_host_puts_them),
        cmocka_unit_test(test_any_text_is_read_safely),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_arena);
}
