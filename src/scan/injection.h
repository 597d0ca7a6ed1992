/* injection.h: signs that a text is trying to give an agent orders. */
#pragma once

#include "base/str.h"

/* The categories of the signs found, after Unicode normalisation; empty for ordinary text. */
hf_strings hf_injection_signs(hf_arena *arena, hf_str text);
