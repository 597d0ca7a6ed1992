/* past.h: session summaries and past prompts as documents. They are read and split at each search
 * that asks for them, so that no hook pays for an index. */
#pragma once

#include "memory/recall/search.h"

void hf_search_add_sessions(hf_search *search);
void hf_search_add_prompts(hf_search *search);
