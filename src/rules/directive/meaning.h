/* meaning.h: the matcher that a clause stands for. Each function returns NULL if it has none. */
#pragma once

#include "rules/directive/clause.h"

/* Using `things` in the way, and in the places, that the clause names. */
hf_json *hf_meaning_of_use(const hf_words *in, const hf_clause *clause, const hf_things *things);

/* Running the clause's command without the flag, variable or wrapper that it demands. */
hf_json *hf_meaning_of_omission(const hf_words *in, const hf_clause *clause);

/* Running another tool for the job of the one that the clause chooses. */
hf_json *hf_meaning_of_choice(const hf_words *in, const hf_clause *clause);

/* Narrows a ban so that it does not catch `wanted`, which was offered in its place. */
void hf_meaning_spare(const hf_words *in, hf_json *ban, const hf_thing *wanted);
