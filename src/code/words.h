/* words.h: the lists in packs/code/words.txt. */
#pragma once

#include "base/str.h"

/* Whether `word` is in the list. A list that does not exist is empty. */
bool hf_code_word(const char *list, hf_str word);

/* Whether `text` holds one of the list's words, ignoring case. */
bool hf_code_word_within(const char *list, hf_str text);
