#include "config/key.h"

/* A pack's switch has the name of its file in packs/guards/. */
#define PACK(pack, is_on, what)                                                                    \
    {                                                                                              \
        .name = "guards." pack, .type = HF_KEY_BOOL, .fallback = (is_on),                          \
        .reach = HF_REACH_TIGHTEN, .help = (what)                                                  \
    }

const hf_config_key hf_guard_keys[] = {
    PACK("filesystem", "true", "Stop commands that destroy files, disks or the system"),
    PACK("git", "true", "Stop git commands that lose work or shared history"),
    PACK("databases", "true", "Stop commands that drop or empty data"),
    PACK("containers", "true", "Stop commands that delete volumes or prune containers"),
    PACK("kubernetes", "true", "Stop commands that delete cluster resources"),
    PACK("cloud", "true", "Stop commands that destroy cloud resources or published packages"),
    PACK("downloads", "true", "Stop a download from being run as a script"),
    PACK("secrets", "true", "Stop reads of credential files, and secrets that would leak"),
    PACK("metadata", "true", "Stop fetches of cloud metadata addresses"),
    PACK("private_network", "false", "Stop fetches of private address ranges"),
    PACK("mail", "true", "Ask before mail is sent"),
    PACK("browser", "true", "Ask before a browser tool runs script"),
    PACK("holdfast", "true", "Ask before an agent weakens holdfast or a user's items"),
    {.name = "guards.off",
     .type = HF_KEY_LIST,
     .fallback = "",
     .help = "Single guards to switch off, such as git/reset-hard"},
    {.name = "guards.unattended",
     .type = HF_KEY_CHOICE,
     .fallback = "ask",
     .choices = "warn ask defer deny",
     .reach = HF_REACH_TIGHTEN,
     .help = "The answer instead of a question when nobody is there"},
    {.name = "guards.disposable",
     .type = HF_KEY_LIST,
     .fallback = "",
     .help = "More file patterns that may be deleted freely, like build output"},
    {.name = "guards.sensitivity",
     .type = HF_KEY_CHOICE,
     .fallback = "normal",
     .choices = "normal sensitive restricted",
     .reach = HF_REACH_TIGHTEN,
     .help = "The handling rules that subagents are given"},
    {.name = "guards.check_subagents",
     .type = HF_KEY_BOOL,
     .fallback = "false",
     .reach = HF_REACH_TIGHTEN,
     .help = "Send a subagent back once if its result is empty or a bare failure"},
    {0},
};
