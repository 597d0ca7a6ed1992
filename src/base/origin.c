#include "base/origin.h"

#include "base/str.h"

static const char *const NAMES[] = {
    [HF_ORIGIN_AGENT] = "agent", [HF_ORIGIN_USER] = "user",     [HF_ORIGIN_TOOL] = "tool",
    [HF_ORIGIN_TEAM] = "team",   [HF_ORIGIN_IMPORT] = "import",
};

const char *hf_origin_name(hf_origin origin) {
    return NAMES[origin];
}

hf_origin hf_origin_parse(const char *name) {
    for (size_t i = 0; i < HF_COUNT(NAMES); i++)
        if (hf_equal(name, NAMES[i]))
            return (hf_origin)i;
    return HF_ORIGIN_IMPORT;
}
