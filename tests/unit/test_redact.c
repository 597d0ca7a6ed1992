#include "unit.h"

#include "base/text.h"
#include "scan/redact.h"

#include <string.h>

/* Fake secrets are made here, so that none is committed. */
static const char *random_text(uint64_t *seed, size_t len) {
    static const char alphabet[] = "ABCDEFGHJKLMNPQRSTUVWZabcdefghijkmnopqrstuvwz0123456789";
    char *text = HF_NEW(&test_arena, char, len + 1);
    for (size_t i = 0; i < len; i++)
        text[i] = alphabet[random_below(seed, sizeof alphabet - 1)];
    text[len / 2] = '7';
    return text;
}

/* Puts `filler` where the form has a '§'. */
static const char *fill(const char *form, const char *filler) {
    const char *mark = strstr(form, "§");
    return hf_format(&test_arena, "%.*s%s%s", (int)(mark - form), form, filler, mark + strlen("§"));
}

static void assert_masked(const char *form, const char *secret) {
    assert_string_equal(hf_redact(&test_arena, fill(form, secret)), fill(form, "[redacted]"));
}

static void test_tokens_are_known_by_shape(void **state) {
    (void)state;
    static const char *const prefixes[] = {
        "AKIA",  "AIza", "ghp_", "github_pat_", "glpat-", "sk-",  "sk-ant-api03-", "sk-proj-",
        "xoxb-", "npm_", "hf_",  "sk_live_",    "SG.",    "hvs.", "ya29.",         "eyJhbGci.eyJ"};
    static const char *const forms[] = {"§", "use §.", "x=\"§\"", "a\\n§\\n", "-§", "(§)"};
    uint64_t seed = 1;
    for (size_t i = 0; i < HF_COUNT(prefixes); i++)
        for (size_t j = 0; j < HF_COUNT(forms); j++)
            assert_masked(forms[j],
                          hf_format(&test_arena, "%s%s", prefixes[i], random_text(&seed, 44)));
}

static void test_values_are_known_by_name(void **state) {
    (void)state;
    static const char *const forms[] = {
        "export DB_PASSWORD=§ && run",
        "PGPASSWORD=§ psql",
        "API_KEY_2=§",
        "SECRET_KEY_BASE=§",
        "STRIPE_KEY=§",
        "aws_secret_access_key = §",
        "{\"clientSecret\": \"§\", \"a\": 1}",
        "{\\\"token\\\":\\\"§\\\"}",
        "db:\n  password: §\n  port: 1",
        "const apiKey: string = '§';",
        "token := \"§\"",
        "'password' => '§',",
        "env[\"API_TOKEN\"] = \"§\"",
        "<password>§</password>",
        "Server=db;Password=§;Pooling=true",
        "tool --token § --verbose",
        "tool --password=§",
        "mysql -u root -p§ shop",
        "docker login -u me -p § host",
        "curl -u admin:§ localhost",
        "curl -H 'Authorization: Bearer §' localhost",
        "Authorization: Basic §",
        "X-Api-Key: §",
        "Cookie: sid=§",
        "postgres://app:§@db:5432/shop",
        "redis://:§@cache",
        "https://§@git.test/a.git",
        "https://a.test/?access_token=§&page=2",
        "//registry.test/:_authToken=§",
        "The password is §.",
        "the password for the staging database is §, keep it",
        "my API key is `§`",
        "I changed the password to § today",
        "log in with password § please",
    };
    uint64_t seed = 2;
    for (size_t i = 0; i < HF_COUNT(forms); i++)
        assert_masked(forms[i], random_text(&seed, 24));
    assert_masked("the password is §", "swordfish");
    assert_masked("password: §", "swordfish");
    assert_masked("DB_PASS=§", "a!b#c");
    assert_masked("password = \"§\"", "three plain words");
    assert_masked("amqp://app:§@queue/x", "ss/w0rd");
    assert_masked("amqp://app:§@queue/x", "p@ssw0rd");
}

static void test_private_keys_whole_and_cut(void **state) {
    (void)state;
    uint64_t seed = 3;
    const char *begin = fill("-----BEGIN RSA § KEY-----", "PRIVATE");
    const char *end = fill("-----END RSA § KEY-----", "PRIVATE");
    const char *line = random_text(&seed, 64);
    const char *whole = hf_format(&test_arena, "%s\n%s\n%s\nAb==\n%s", begin, line, line, end);
    assert_masked("private_key: §\nafter", whole);
    assert_masked("\"§\\n\"", hf_format(&test_arena, "%s\\n%s\\n%s", begin, line, end));
    assert_masked("head:\n§", hf_format(&test_arena, "%s\n%s\nAb3", begin, line));
    assert_masked("tail:\n§\nok", hf_format(&test_arena, "%s\n%s\nAb==\n%s", line, line, end));
    assert_string_equal(hf_secret_kind(&test_arena, hf_str_of(whole)), "private key");
    const char *mention = hf_format(&test_arena, "if (starts(pem, \"%s\")) return;", begin);
    assert_string_equal(hf_redact(&test_arena, mention), mention);
}

static void test_ordinary_text_is_left_alone(void **state) {
    (void)state;
    static const char *const texts[] = {
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "id 123e4567-e89b-12d3-a456-426614174000",
        "export TOKEN=$GITHUB_TOKEN PASSWORD=${DB_PASSWORD} SECRET=$(cat f)",
        "curl -H \"Authorization: Bearer $TOKEN\" -u me:$PASS",
        "password = os.environ[\"DB_PASSWORD\"]",
        "token = lexer.next_token()",
        "login(user=user, password=password)",
        "self.api_key = config.api_key",
        "password: string;",
        "def f(password: str, token: Optional[str] = None):",
        "api_key: <your key>",
        "API_KEY=your-key-here",
        "token: ${{ secrets.NPM_TOKEN }}",
        "max_tokens=4096 budget_tokens = 1500",
        "The token is refreshed every hour, and the password is hashed with bcrypt.",
        "The password is required. The secret is patience.",
        "Reset the password to continue.",
        "The password is stored in 1Password.",
        "The API key is in config/keys.yml",
        "if (password == other) bypass=true",
        "PWD=/home/me/project2",
        "--- PASS: TestParse2 (0.00s)",
        "tests pass python3.12",
        "primary_key = \"user_id\"; cache_key: v2-linux",
        "mkdir -p build2 && ssh -p 2222 git@host",
        "https://host:8080/a@b ssh://git@host/repo",
        "postgres://user:${PASSWORD}@db/x",
        "task-runner-configuration-2024 sk-learn-is-a-library-for-python",
        "docker login --password-stdin registry",
        "Wrap it in `<private>` tags.",
    };
    for (size_t i = 0; i < HF_COUNT(texts); i++) {
        assert_string_equal(hf_redact(&test_arena, texts[i]), texts[i]);
        assert_null(hf_secret_kind(&test_arena, hf_str_of(texts[i])));
    }
}

static void test_private_spans(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"a <private>b</private>c", "a c"},
        {"a <PRIVATE>b\nc", "a "},
        {"a<private>b<private>c</private>d</private>e", "ae"},
        {"a<pri<private>b</private>vate>c", "a"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++)
        assert_string_equal(hf_redact(&test_arena, cases[i][0]), cases[i][1]);
}

static void test_samples_stop_no_call(void **state) {
    (void)state;
    assert_null(hf_secret_kind(&test_arena, hf_str_of(fill("ghp_§", "xxxxxxxxxxxxxxxxxxxxxxxx"))));
    assert_null(hf_secret_kind(&test_arena, hf_str_of("postgres://postgres:postgres@db/test")));
}

static void test_redacting_twice_changes_nothing(void **state) {
    (void)state;
    static const char *const pieces[] = {
        "password",   "token",     " is ",    "=",    ": ",
        "\"",         "'",         "\\",      " ",    "\n",
        "a1b2c3d4",   "://",       "@",       "-p",   "mysql ",
        "\xff",       "<private>", "é",       "<",    ">",
        "</private>", "Cookie",    "Bearer ", "ghp_", "-----END PRIVATE KEY-----",
        " for "};
    uint64_t seed = 4;
    for (int round = 0; round < 20000; round++) {
        hf_arena arena = {0};
        hf_buf text = {.arena = &arena};
        for (size_t left = random_below(&seed, 14); left > 0; left--)
            hf_buf_puts(&text, pieces[random_below(&seed, HF_COUNT(pieces))]);
        const char *once = hf_redact(&arena, hf_buf_text(&text));
        assert_true(hf_text_is_valid(hf_str_of(once)));
        assert_string_equal(hf_redact(&arena, once), once);
        hf_arena_release(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_tokens_are_known_by_shape),
        cmocka_unit_test(test_values_are_known_by_name),
        cmocka_unit_test(test_private_keys_whole_and_cut),
        cmocka_unit_test(test_ordinary_text_is_left_alone),
        cmocka_unit_test(test_private_spans),
        cmocka_unit_test(test_samples_stop_no_call),
        cmocka_unit_test(test_redacting_twice_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_arena);
}
