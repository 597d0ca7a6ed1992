/* proximity.h: memories that share no word with a query, but are about something next to it. */
#pragma once

#include "memory/recall/search.h"

/* Reads, and sets the `closeness` of, the memories that are anchored to code that `text` names, or
 * one call away, or that are about an entity one relation away from one that it names. Call it
 * after gathering. */
void hf_search_add_nearby(hf_search *search, const char *text);
