/* spelling.h: stand-ins for a query's words from the stores' own vocabulary. Not for hooks. */
#pragma once

#include "memory/recall/search.h"

/* Adds words that begin alike ("dedupe", "deduplicate"). For a word that no memory has, it adds
 * what it may be a typo of, and the two words that it may be made of. */
void hf_search_respell(hf_search *search);
