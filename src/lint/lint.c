#include "lint/checks.h"

#include "base/embedded.h"
#include "base/map.h"
#include "base/text.h"
#include "scan/redact.h"

#include <string.h>

enum {
    EXCERPT_BYTES = 70,
    CONTEXT_BYTES = 200
};

static const char *const CHECK_NAMES[] = {
    [HF_LINT_BUDGET] = "budget",
    [HF_LINT_SECRET] = "secret",
    [HF_LINT_UNREADABLE] = "unreadable",
    [HF_LINT_CONTRADICTION] = "contradiction",
    [HF_LINT_DUPLICATE] = "duplicate",
    [HF_LINT_MISSING_PATH] = "missing-path",
    [HF_LINT_MISSING_SCRIPT] = "missing-script",
    [HF_LINT_MISSING_SYMBOL] = "missing-symbol",
    [HF_LINT_BARE_BAN] = "bare-ban",
    [HF_LINT_BURIED] = "buried",
    [HF_LINT_LONG_SECTION] = "long-section",
    [HF_LINT_ENFORCEABLE] = "enforceable",
};

typedef struct {
    hf_map patterns;
    hf_map reported;
    hf_strings skipped;
} memo;

static memo *memo_of(hf_lint *lint) {
    static const char OWNER = 0;
    return hf_req_cache(lint->req, &OWNER, sizeof(memo));
}

const char *hf_lint_check_name(hf_lint_check check) {
    return CHECK_NAMES[check];
}

bool hf_lint_is_fault(hf_lint_check check) {
    return check < HF_LINT_BARE_BAN;
}

const char *hf_lint_check_level(hf_lint_check check) {
    if (check == HF_LINT_SECRET)
        return "error";
    return hf_lint_is_fault(check) ? "warning" : "note";
}

static hf_regex *compile_pattern(hf_arena *arena, const char *name) {
    const char *label = hf_format(arena, "%s: ", name);
    hf_buf pattern = {.arena = arena};
    hf_str rest = hf_embedded_get("packs/lint/patterns.txt");
    for (hf_str line; hf_str_next_line(&rest, &line);)
        if (hf_str_starts(line, label))
            hf_buf_add(&pattern, hf_str_from(line, strlen(label)));
    return hf_regex_builtin(arena, hf_buf_text(&pattern), HF_REGEX_NOCASE);
}

hf_regex *hf_lint_pattern(hf_lint *lint, const char *name) {
    hf_arena *arena = &lint->req->arena;
    void **regex = hf_map_entry(arena, &memo_of(lint)->patterns, hf_str_of(name));
    if (!*regex)
        *regex = compile_pattern(arena, name);
    return *regex;
}

bool hf_lint_matches(hf_lint *lint, const char *pattern, const char *text) {
    return hf_regex_test(hf_lint_pattern(lint, pattern), hf_str_of(text));
}

static bool starts_sentence(const hf_passage *passage, const char *at) {
    return at - passage->text >= 2 && at[-2] == '.' && hf_is_space(at[-1]) && hf_is_upper(at[0]);
}

bool hf_lint_is_hypothetical(hf_lint *lint, const hf_passage *passage, const char *at) {
    const char *start = at;
    const char *end = at + 1;
    while (start > passage->text && at - start < CONTEXT_BYTES && !starts_sentence(passage, start))
        start--;
    while (*end && end - at < CONTEXT_BYTES && !starts_sentence(passage, end))
        end++;
    hf_str before = {start, (size_t)(at - start)};
    hf_str after = {at, (size_t)(end - at)};
    /* The rest of the name's own inline code. */
    size_t marks = 0;
    for (size_t i = 0; i < before.len; i++)
        marks += before.ptr[i] == '`';
    hf_str code;
    if (marks % 2 == 1)
        hf_str_next(&after, '`', &code);
    return hf_regex_test(hf_lint_pattern(lint, "hypothetical-before"), before) ||
           hf_regex_test(hf_lint_pattern(lint, "hypothetical-after"), after) ||
           hf_lint_matches(lint, "hypothetical-section", passage->heading) ||
           hf_lint_matches(lint, "hypothetical-section", passage->lead);
}

const char *hf_lint_excerpt(hf_lint *lint, const char *text) {
    hf_arena *arena = &lint->req->arena;
    return hf_text_one_line(arena, hf_str_of(hf_redact(arena, text)), EXCERPT_BYTES);
}

void hf_lint_report(hf_lint *lint, const hf_document *document, int line, hf_lint_check check,
                    const char *format, ...) {
    hf_arena *arena = &lint->req->arena;
    if (hf_strings_contain(&memo_of(lint)->skipped, CHECK_NAMES[check]))
        return;
    for (size_t i = 0; i < document->muted_lines.count; i++)
        if (document->muted_lines.items[i] == line)
            return;
    hf_buf message = {.arena = arena};
    va_list args;
    va_start(args, format);
    hf_buf_vprintf(&message, format, args);
    va_end(args);
    const char *key = hf_format(arena, "%s:%d %s", document->name, line, hf_buf_text(&message));
    if (hf_map_mark(arena, &memo_of(lint)->reported, hf_str_of(key)))
        *HF_PUSH(arena, &lint->findings) =
            (hf_lint_finding){document->name, line, check, hf_redact(arena, hf_buf_text(&message))};
}

static int by_place(const void *left, const void *right) {
    const hf_lint_finding *a = left;
    const hf_lint_finding *b = right;
    if (!hf_equal(a->path, b->path))
        return strcmp(a->path, b->path);
    if (a->line != b->line)
        return a->line - b->line;
    return a->check != b->check ? (int)a->check - (int)b->check : strcmp(a->message, b->message);
}

static hf_status read_skipped(hf_lint *lint) {
    hf_req *req = lint->req;
    hf_strings skipped = hf_config_list(&req->config, "lint.skip");
    hf_strings names = {0};
    for (size_t i = 0; i < HF_COUNT(CHECK_NAMES); i++)
        hf_strings_add(&req->arena, &names, CHECK_NAMES[i]);
    for (size_t i = 0; i < skipped.count; i++)
        if (!hf_strings_contain(&names, skipped.items[i]))
            return hf_fail(&req->err, HF_ERR_INVALID, "lint.skip names '%s'; the checks are: %s",
                           skipped.items[i], hf_strings_join(&req->arena, &names, ", "));
    memo_of(lint)->skipped = skipped;
    return HF_OK;
}

hf_status hf_lint_run(hf_lint *lint, const hf_strings *paths) {
    HF_CHECK(read_skipped(lint));
    HF_CHECK(hf_lint_read_files(lint, paths));
    for (size_t i = 0; i < lint->documents.count; i++) {
        const hf_document *document = lint->documents.items[i];
        hf_lint_check_writing(lint, document);
        if (document->is_external)
            continue;
        hf_lint_check_rules(lint, document);
        hf_lint_check_paths(lint, document);
        hf_lint_check_scripts(lint, document);
    }
    hf_lint_check_budget(lint);
    hf_lint_check_agreement(lint);
    hf_lint_check_symbols(lint);
    HF_SORT(&lint->findings, by_place);
    return HF_OK;
}
