#include "setup/installer.h"

#include "setup/program.h"
#include "setup/tracking.h"

static const hf_installer *const INSTALLERS[] = {&hf_claude_code_installer};

const hf_installer *hf_installer_at(size_t index) {
    return index < HF_COUNT(INSTALLERS) ? INSTALLERS[index] : NULL;
}

const hf_installer *hf_installer_find(hf_arena *arena, const char *name, hf_err *err) {
    hf_strings names = {0};
    for (size_t i = 0; i < HF_COUNT(INSTALLERS); i++) {
        if (!name || hf_equal(name, INSTALLERS[i]->name))
            return INSTALLERS[i];
        hf_strings_add(arena, &names, INSTALLERS[i]->name);
    }
    hf_fail(err, HF_ERR_USAGE, "cannot set up the host '%s'; use one of: %s", name,
            hf_strings_join(arena, &names, ", "));
    return NULL;
}

const char *hf_setup_program_for(const hf_setup *setup, const char *path) {
    hf_req *req = setup->plan.req;
    if (!hf_is_tracked(req, path))
        return setup->program;
    if (!hf_program_find(&req->arena, HF_PROGRAM_NAME))
        hf_buf_printf(
            setup->notes,
            "git tracks '%s', so it gets no path: holdfast must be on the PATH, and is not\n",
            path);
    return HF_PROGRAM_NAME;
}
