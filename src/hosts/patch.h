/* patch.h: the `apply_patch` format ("*** Begin Patch"), which several hosts edit files with. */
#pragma once

#include "hosts/tools.h"

/* Adds an edit for each hunk, new file and deleted file. A move deletes one file and edits another.
 * It is as lenient as the hosts: what they would apply is never missed. */
void hf_patch_decode(const hf_tool_call *call, const char *patch);
