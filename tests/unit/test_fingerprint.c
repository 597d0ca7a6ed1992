/* Small differences that look like layout but change the meaning, and the other way round. */
#include "unit.h"

#include "code/fingerprint.h"

typedef struct {
    const char *path;
    const char *a;
    const char *b;
} pair;

static uint64_t fingerprint(const char *path, const char *code) {
    const hf_language *language = hf_language_of(path);
    hf_str text = hf_str_of(code);
    return hf_fingerprint_tree(language, hf_language_parse(&test_arena, language, text, 5000),
                               text);
}

static void check(const pair *pairs, size_t count, bool are_same) {
    size_t wrong = 0;
    for (const pair *each = pairs; each < pairs + count; each++) {
        if ((fingerprint(each->path, each->a) == fingerprint(each->path, each->b)) == are_same)
            continue;
        print_error("%s: `%s` against `%s`\n", each->path, each->a, each->b);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

static void test_a_change_of_meaning_counts(void **state) {
    (void)state;
    static const pair pairs[] = {
        {"a.py", "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n"},
        {"a.py", "x = (1,)", "x = (1)"},
        {"a.py", "x[1,]", "x[1]"},
        {"a.py", "x[1:]", "x[:1]"},
        {"a.py", "(a + b) * c", "a + b * c"},
        {"a.py", "f()", "f"},
        {"a.py", "f((a, b))", "f(a, b)"},
        {"a.py", "x = 'a b'", "x = 'a  b'"},
        {"a.py", "x = 'a # b'", "x = 'a # c'"},
        {"a.py", "x = '{a}'", "x = f'{a}'"},
        {"a.py", "x = '\\n'", "x = r'\\n'"},
        {"a.py", "x = 'a'", "x = b'a'"},
        {"a.py", "x = ['a', 'b']", "x = ['a' 'b']"},
        {"a.py", "x = 1", "x = 1.0"},
        {"a.py", "x = f'{a:>3}'", "x = f'{a:>4}'"},
        {"a.py", "def f(): pass", "async def f(): pass"},
        {"a.py", "def f(a, b): pass", "def f(a, *, b): pass"},
        {"a.py", "@a\ndef f(): pass", "def f(): pass"},
        {"a.js", "function f() { return a }", "function f() { return\na }"},
        {"a.js", "x = [1,,2]", "x = [1,2]"},
        {"a.js", "x = '${a}'", "x = `${a}`"},
        {"a.js", "a == b", "a === b"},
        {"a.js", "a?.b", "a.b"},
        {"a.js", "x = a && (b || c)", "x = a && b || c"},
        {"a.js", "x = /a b/", "x = /a  b/"},
        {"a.js", "f = () => ({})", "f = () => {}"},
        {"a.js", "for (a;;) {}", "for (;a;) {}"},
        {"a.js", "if (a); b()", "if (a) b()"},
        {"a.js", "i++", "++i"},
        {"a.ts", "function f(a?: number) {}", "function f(a: number) {}"},
        {"a.ts", "type A = (B | C)[]", "type A = B | C[]"},
        {"a.ts", "type A = B | C", "type A = B & C"},
        {"a.tsx", "x = <b>a <i/></b>", "x = <b>a<i/></b>"},
        {"a.c", "char c = 'a';", "char c = \"a\";"},
        {"a.c", "#define F(x) x\n", "#define F (x) x\n"},
        {"a.c", "int (*f)(void);", "int *f(void);"},
        {"a.c", "void f(void) { if (a); b(); }", "void f(void) { if (a) b(); }"},
        {"a.c", "int a = 10;", "int a = 010;"},
        {"a.cpp", "void f(A a);", "void f(A &a);"},
        {"a.cpp", "struct A { int f() const; };", "struct A { int f(); };"},
        {"A.java", "class A { long a = 1; }", "class A { long a = 1L; }"},
        {"A.java", "class A { void f() {} }", "class A { synchronized void f() {} }"},
        {"a.go", "package a\nfunc f() { a := 1 }", "package a\nfunc f() { a = 1 }"},
        {"a.go", "package a\nfunc (a A) f() {}", "package a\nfunc (a *A) f() {}"},
        {"a.go", "package a\ntype A struct{ B int `x` }", "package a\ntype A struct{ B int `y` }"},
        {"a.go", "//go:build linux\npackage a", "//go:build darwin\npackage a"},
        {"a.rs", "fn f() { a }", "fn f() { a; }"},
        {"a.rs", "fn f() { [1, 2] }", "fn f() { [1; 2] }"},
        {"a.rs", "fn f() { (1,) }", "fn f() { (1) }"},
        {"a.rs", "fn f() { g() }", "fn f() { g()? }"},
        {"a.rs", "fn f() { vec![1, 2] }", "fn f() { vec![1; 2] }"},
        {"a.yaml", "a: 1\n", "a: '1'\n"},
        {"a.yaml", "a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n"},
        {"a.json", "{\"a\": 1}", "{\"a\": \"1\"}"},
    };
    check(pairs, HF_COUNT(pairs), false);
}

static void test_spelling_does_not_count(void **state) {
    (void)state;
    static const pair pairs[] = {
        {"a.py", "def f():\n  '''Old.'''\n  g('a')", "def f():\r\n\t\"New.\"\r\n\tg(\"a\",) # why"},
        {"a.py", "def f():\n  return 1", "def f():\n  '''Added.'''\n  return 1"},
        {"a.py", "x = 'it\\'s'", "x = \"it's\""},
        {"a.py", "def f(a, b): pass", "def f(\n  a,  # first\n  b,\n):\n  pass"},
        {"a.js", "f({'a': 1}, x => x)", "f({ a: 1, }, (x) => x,); // why"},
        {"a.ts", "interface A { a: 1, b: 2 }", "interface A {\n  /** Doc. */\n  a: 1;\n  b: 2;\n}"},
        {"a.c", "int a[] = {1, 2};", "int a[] = {\n  1, /* one */\n  2,\n};"},
        {"a.cpp", "enum A { B };", "enum A\n{\n  B,\n};"},
        {"A.java", "enum A { B }", "/** Doc. */ enum A { B, }"},
        {"a.go", "package a\nvar a = f(1)", "package a\n\n// Doc.\nvar a = f(\n\t1,\n)\n"},
        {"a.rs", "struct A { b: u8 }", "/// Doc.\nstruct A {\n  /// Doc.\n  b: u8,\n}"},
        {"a.toml", "a = 'b'", "a=\"b\" # why"},
    };
    check(pairs, HF_COUNT(pairs), true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_change_of_meaning_counts),
        cmocka_unit_test(test_spelling_does_not_count),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_arena);
}
