/* c_macros.h: the macros that the C and C++ grammars trip over most. */
#pragma once

#include "base/str.h"

/* Puts spaces for the likes of LIB_API in `LIB_API int f();` and `class LIB_EXPORT Name`. They
 * only say whether a name is visible to the linker. */
hf_str hf_blank_export_macros(hf_arena *arena, hf_str text);
