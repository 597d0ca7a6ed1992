/* server.h: the MCP server on standard input and output. */
#pragma once

/* Serves until input ends, and returns the exit status. `dir` and `profile` may be NULL. */
int hf_mcp_serve_stdio(const char *dir, const char *profile);
