#include "rules/bug_guard.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

bool hf_bugs_exist(hf_db *db, const char *path) {
    return false;
}
hf_bug_findings hf_bugs_judge(hf_req *req, hf_db *db, const char *path, hf_str before,
                              hf_str after) {
    return (hf_bug_findings){0};
}
