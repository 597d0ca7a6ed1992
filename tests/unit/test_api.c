/* The public C API, on a throw-away project. */
#include "unit.h"

#include "base/json.h"
#include "holdfast.h"
#include "setup/probe.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    THREADS = 4,
    WRITES_EACH = 5
};

static hf_req owner_of_folder;

static int open_project(void **state) {
    owner_of_folder = (hf_req){0};
    const char *dir = hf_probe_open(&owner_of_folder);
    setenv("HOLDFAST_HOME", hf_format(&test_arena, "%s/home", dir), 1);
    return !dir || holdfast_open(dir, (holdfast_project **)state) != HOLDFAST_OK;
}

static int close_project(void **state) {
    holdfast_close(*state);
    hf_req_close(&owner_of_folder);
    return 0;
}

static hf_json *run(const holdfast_project *project, const char *operation, const char *arguments,
                    holdfast_status expected) {
    char *json = NULL;
    assert_int_equal(holdfast_run(project, operation, arguments, &json), expected);
    hf_err err;
    hf_json *result = hf_json_parse(&test_arena, hf_str_of(json), &err);
    holdfast_free(json);
    assert_true(hf_json_is_object(result));
    return result;
}

static void test_what_is_remembered_is_recalled_as_an_agents(void **state) {
    hf_json *saved = run(*state, "remember", "{\"text\": \"Builds need 8 GB.\"}", HOLDFAST_OK);
    hf_json *found = run(*state, "recall", "{\"query\": \"builds\"}", HOLDFAST_OK);
    hf_json *item = hf_json_at(hf_json_get(found, "items"), 0);
    assert_string_equal(hf_json_text(item, "id"), hf_json_text(saved, "id"));
    assert_string_equal(hf_json_text(item, "asserted_by"), "agent");
}

static void test_a_failure_has_a_status_and_a_message(void **state) {
    static const struct {
        const char *operation;
        const char *arguments;
        holdfast_status status;
        const char *said;
    } cases[] = {
        {"guess", NULL, HOLDFAST_ERR_USAGE, "unknown operation 'guess'"},
        {NULL, NULL, HOLDFAST_ERR_USAGE, "unknown operation"},
        {"remember", NULL, HOLDFAST_ERR_USAGE, "needs the argument 'text'"},
        {"remember", "{\"text\":", HOLDFAST_ERR_USAGE, "invalid JSON"},
        {"remember", "[]", HOLDFAST_ERR_USAGE, "must be a JSON object"},
        {"config", "{\"key\": \"no.such\"}", HOLDFAST_ERR_NOT_FOUND, "no.such"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        hf_json *result = run(*state, cases[i].operation, cases[i].arguments, cases[i].status);
        if (!hf_contains(hf_json_text(result, "error"), cases[i].said))
            fail_msg("wanted '%s' in %s", cases[i].said, hf_json_dump(&test_arena, result));
    }
    run(NULL, "status", NULL, HOLDFAST_ERR_USAGE);
}

static void test_a_missing_folder_cannot_be_opened(void **state) {
    holdfast_project *project = *state;
    assert_int_equal(holdfast_open("/no/such/folder", &project), HOLDFAST_ERR_NOT_FOUND);
    assert_null(project);
}

typedef struct {
    pthread_t thread;
    const holdfast_project *project;
    int number;
    int stored;
} writer;

static void *write_memories(void *context) {
    writer *self = context;
    for (int i = 0; i < WRITES_EACH; i++) {
        char arguments[80];
        snprintf(arguments, sizeof arguments, "{\"text\": \"marker w%dn%d\"}", self->number, i);
        self->stored += holdfast_run(self->project, "remember", arguments, NULL) == HOLDFAST_OK;
    }
    return NULL;
}

static void test_threads_share_a_project(void **state) {
    writer writers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        writers[i] = (writer){.project = *state, .number = i};
        assert_int_equal(pthread_create(&writers[i].thread, NULL, write_memories, &writers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(writers[i].thread, NULL);
        assert_int_equal(writers[i].stored, WRITES_EACH);
    }
    hf_json *found = run(*state, "recall", "{\"query\": \"marker\", \"limit\": 50}", HOLDFAST_OK);
    assert_int_equal(hf_json_count(hf_json_get(found, "items")), THREADS * WRITES_EACH);
}

static void test_the_memory_tool_is_answered(void **state) {
    run(*state, "memory-tool create", "{\"path\": \"/memories/a\", \"file_text\": \"One\"}",
        HOLDFAST_OK);
    hf_json *shown = run(*state, "memory-tool view", "{\"path\": \"/memories/a\"}", HOLDFAST_OK);
    assert_true(hf_ends(hf_json_text(shown, "content"), "     1\tOne"));
}

#define WITH_PROJECT(test) cmocka_unit_test_setup_teardown(test, open_project, close_project)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROJECT(test_what_is_remembered_is_recalled_as_an_agents),
        WITH_PROJECT(test_a_failure_has_a_status_and_a_message),
        WITH_PROJECT(test_a_missing_folder_cannot_be_opened),
        WITH_PROJECT(test_the_memory_tool_is_answered),
        WITH_PROJECT(test_threads_share_a_project),
    };
    return cmocka_run_group_tests(tests, NULL, release_test_arena);
}
