#include "rules/verdict.h"

const char *hf_verdict_name(hf_verdict verdict) {
    static const char *const names[] = {"pass", "warn", "ask", "defer", "deny"};
    return names[verdict];
}

hf_verdict hf_verdict_unattended(const hf_config *config, hf_verdict verdict) {
    if (verdict != HF_VERDICT_ASK)
        return verdict;
    const char *answer = hf_config_text(config, "guards.unattended");
    for (hf_verdict other = HF_VERDICT_WARN; other <= HF_VERDICT_DENY; other++)
        if (hf_equal(answer, hf_verdict_name(other)))
            return other;
    return verdict;
}
