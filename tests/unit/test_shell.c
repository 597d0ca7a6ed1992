/* The shell parser: commands, files, options and limits. */
#include "unit.h"

#include "code/shell.h"

#include <stdlib.h>

typedef struct {
    const char *line;
    const char *want;
} example;

static const hf_shell *parse(const char *line) {
    return hf_shell_parse(&test_arena, line, "/p");
}

static void check(const example *examples, size_t count, const char *(*render)(const hf_shell *)) {
    int wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const char *got = render(parse(examples[i].line));
        if (!hf_equal(got, examples[i].want)) {
            print_error("%s\n   got %s\n  want %s\n", examples[i].line, got, examples[i].want);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

/* "wrapper>program args; ..." */
static const char *commands_of(const hf_shell *shell) {
    hf_buf out = {.arena = &test_arena};
    for (size_t i = 0; i < shell->commands.count; i++) {
        const hf_shell_command *command = &shell->commands.items[i];
        hf_buf_puts(&out, i > 0 ? "; " : "");
        for (size_t j = 0; j < command->wrappers.count; j++)
            hf_buf_printf(&out, "%s>", command->wrappers.items[j]);
        hf_buf_puts(&out, hf_shell_command_text(&test_arena, command));
    }
    return hf_buf_text(&out);
}

/* "r path 1-20; w path =content; d path" */
static const char *files_of(const hf_shell *shell) {
    hf_buf out = {.arena = &test_arena};
    for (size_t i = 0; i < shell->files.count; i++) {
        const hf_shell_file *file = &shell->files.items[i];
        hf_buf_printf(&out, "%s%c %s", i > 0 ? "; " : "", "rwd"[file->access], file -> path);
        if (file->is_shown)
            hf_buf_printf(&out, " %d..%d", file->first_line, file->last_line);
        if (file->content)
            hf_buf_printf(&out, " =%s", file->content);
    }
    return hf_buf_text(&out);
}

static void test_commands(void **state) {
    (void)state;
    static const example examples[] = {
        {"a 1 && b || c; d | e &", "a 1; b; c; d; e"},
        {"echo \"x $(id -u)\" `date`", "id -u; date; echo \"x $(id -u)\" `date`"},
        {"(a; { b; }); f() { c; }; if d; then e; fi; while g; do h; done", "a; b; c; d; e; g; h"},
        {"for x in a b; do rm $x; done", "rm a; rm b"},
        {"echo 'rm -rf /' # npm i", "echo \"rm -rf /\""},
        {"cat > f <<'E'\nrm $(x)\nE", "cat"},
        {"cat <<E\n$(x)\nE", "x; cat"},
        {"bash <<E\nnpm i\nE", "bash>npm i"},
        {"echo 'npm i' | sh", "echo \"npm i\"; sh>npm i"},
        {"cat <<E | ssh h\nls\nE", "cat; ssh>ls"},
        {"bash -lc \"sh -c 'a b'\"", "bash>sh>a b"},
        {"eval \"a b\"", "eval>a b"},
        {"sudo -u x env A=1 timeout -s 9 5 nohup /bin/rm x", "sudo>env>timeout>nohup>rm x"},
        {"ls | xargs -n 1 -I % rm %", "ls; xargs>rm {}"},
        {"echo a b | xargs rm", "echo a b; xargs>rm a b"},
        {"find . -exec rm {} \\;", "find . -exec rm {} ;; find>rm {}"},
        {"ssh -p 22 h 'a; b'", "ssh>a; ssh>b"},
        {"docker exec -it -u root db psql -c x", "docker>psql -c x"},
        {"docker compose -f a.yml exec -T db psql", "docker>psql"},
        {"kubectl -n x exec pod -c app -- ls -l", "kubectl>ls -l"},
        {"npx -y eslint -c f; python3.12 -m pip list", "npx>eslint -c f; python3.12>pip list"},
        {"uv run --with x pytest -q; uv add x", "uv>pytest -q; uv add x"},
        {"python a.py -m x; command -v npm; bash a.sh",
         "python a.py -m x; command -v npm; bash>a.sh"},
        {"C='rm -f'; D=x; $C \"a $D\" ${E:-y} $F", "rm -f \"a x\" y $F"},
        {"A=x; echo \"$A $A  $B $B\"", "echo \"x x  $B $B\""},
        {"\\rm r\"\"m $'\\x41' a{b,}", "rm rm A ab a"},
        {"git push 2>/dev/null -f", "git push -f"},
        {"cat <<E > f && ls\nx\nE", "cat; ls"},
    };
    check(examples, HF_COUNT(examples), commands_of);
}

static void test_files(void **state) {
    (void)state;
    setenv("HOME", "/h", 1);
    static const example examples[] = {
        {"cat a ~/b \"$HOME\"/c $X/d", "r /p/a 1..0; r /h/b 1..0; r /h/c 1..0"},
        {"head -5 a; tail -n 3 b; tail -n +7 c", "r /p/a 1..5; r /p/b -3..0; r /p/c 7..0"},
        {"sed -n '10,20p' a; nl -ba b | sed -n '3,$p'", "r /p/a 10..20; r /p/b 3..0"},
        {"cat a | grep x; grep -e x b; cat c > d", "r /p/a; r /p/b; r /p/c; w /p/d"},
        {"cd s && echo hi >> a 2>&1; (cd t; rm b); rm c", "w /p/s/a =hi\n; d /p/s/t/b; d /p/s/c"},
        {"cd s && cat <<E > a\nx\nE", "w /p/s/a =x\n"},
        {"printf '%s\\n' a b | tee f > /dev/null", "w /p/f =a\nb\n"},
        {"{ echo a; echo b; } > f", "w /p/f =a\nb\n"},
        {"sed -i '' 's/a/b/' f; perl -pi -e 's/c/d/' g", "w /p/f =b; w /p/g =d"},
        {"mv a b; cp c d/; git rm e", "d /p/a; w /p/b; r /p/c; w /p/d/c; d /p/e"},
        {"cd $X && rm a; ssh h rm /b; rm *.o", ""},
    };
    check(examples, HF_COUNT(examples), files_of);
}

static void test_options(void **state) {
    (void)state;
    const hf_shell_command *git = parse("git -C api commit -am '--force' -- -x")->commands.items;
    hf_strings operands = hf_shell_operands(&test_arena, git);
    assert_string_equal(hf_strings_join(&test_arena, &operands, " "), "commit -x");
    assert_true(hf_shell_has_flag(git, hf_str_of("-a")));
    assert_false(hf_shell_has_flag(git, hf_str_of("--force")));
    assert_false(hf_shell_has_flag(git, hf_str_of("-x")));
    assert_string_equal(hf_shell_option(git, "-m"), "--force");
    assert_false(hf_shell_has_flag(parse("go test -race")->commands.items, hf_str_of("-c")));
}

static void test_what_must_succeed_first(void **state) {
    (void)state;
    const hf_shell_command *commands = parse("a && b && c; d || e")->commands.items;
    assert_string_equal(commands[2].needs->needs->program, "a");
    assert_null(commands[3].needs);
    assert_null(commands[4].needs);
}

static const char *repeated(const char *text, size_t times) {
    hf_buf out = {.arena = &test_arena};
    for (size_t i = 0; i < times; i++)
        hf_buf_puts(&out, text);
    return hf_buf_text(&out);
}

static void test_limits(void **state) {
    (void)state;
    assert_true(parse(repeated("eval ", 200))->is_cut_short);
    assert_true(parse(repeated("sudo ", 5000))->is_cut_short);
    assert_true(
        parse(hf_format(&test_arena, "a=xxxx; %s", repeated("a=$a$a; ", 60)))->is_cut_short);
    const char *nested = hf_format(&test_arena, "%sx%s", repeated("$(a ", 900), repeated(")", 900));
    assert_true(parse(nested)->is_cut_short);
    assert_false(parse(repeated("a && ", 100))->is_cut_short);
}

static void test_any_text_gives_absolute_paths(void **state) {
    (void)state;
    static const char *const pieces[] = {" ",      " ",      "\n",    "'",     "\"",    "$(",
                                         ")",      "`",      "<<E",   "\nE\n", "|",     "&&",
                                         ";",      ">",      "<",     "{",     "}",     ",",
                                         "\\",     "$x",     "${x:-", "x=",    "rm",    "cat",
                                         "sed -i", "sh -c",  "xargs", "cd ",   "$'\\x", "for",
                                         "~",      "printf", "%"};
    uint64_t seed = 3;
    for (int round = 0; round < 1500; round++) {
        hf_arena arena = {0};
        hf_buf line = {.arena = &arena};
        for (size_t i = random_below(&seed, 20); i > 0; i--)
            hf_buf_puts(&line, pieces[random_below(&seed, HF_COUNT(pieces))]);
        const hf_shell *shell = hf_shell_parse(&arena, hf_buf_text(&line), "/p");
        for (size_t i = 0; i < shell->files.count; i++)
            assert_int_equal(shell->files.items[i].path[0], '/');
        hf_arena_release(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_commands), cmocka_unit_test(test_files),
        cmocka_unit_test(test_options),  cmocka_unit_test(test_what_must_succeed_first),
        cmocka_unit_test(test_limits),   cmocka_unit_test(test_any_text_gives_absolute_paths),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_arena);
}
