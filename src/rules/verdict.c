#include "rules/verdict.h"

const char *hf_verdict_name(hf_verdict verdict) {
    static const char *const names[] = {"pass", "warn", "ask", "defer", "deny"};
    return names[verdict];
}
