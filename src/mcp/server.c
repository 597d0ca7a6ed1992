#include "mcp/server.h"

int hf_mcp_serve_stdio(const char *dir, const char *profile) {
    (void)dir;
    (void)profile;
    return 1;
}
