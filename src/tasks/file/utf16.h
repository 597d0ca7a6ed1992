/* utf16.h: files as Windows PowerShell and Notepad's "Unicode" write them. iconv is not used, since
 * a static program cannot load its modules. */
#pragma once

#include "base/str.h"

bool hf_utf16_has_mark(hf_str bytes);

/* To UTF-8, byte order mark and all. False unless encoding the result gives `bytes` again. */
bool hf_utf16_decode(hf_arena *arena, hf_str bytes, hf_str *text);

/* In the byte order of `model`. */
hf_str hf_utf16_encode(hf_arena *arena, hf_str text, hf_str model);
