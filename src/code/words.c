#include "code/words.h"

#include "base/embedded.h"

#include <string.h>

/* With the space before the first word. */
static hf_str words_of(const char *list) {
    hf_str rest = hf_embedded_get("packs/code/words.txt");
    size_t length = strlen(list);
    hf_str line;
    while (hf_str_next_line(&rest, &line))
        if (line.len > length && line.ptr[length] == ':' && hf_str_starts(line, list))
            return hf_str_from(line, length + 1);
    return hf_str_of(NULL);
}

bool hf_code_word(const char *list, hf_str word) {
    hf_str rest = words_of(list);
    hf_str known;
    while (word.len > 0 && hf_str_next(&rest, ' ', &known))
        if (hf_str_equal(known, word))
            return true;
    return false;
}

bool hf_code_word_within(const char *list, hf_str text) {
    hf_str rest = words_of(list);
    hf_str known;
    while (hf_str_next(&rest, ' ', &known))
        for (size_t at = 0; known.len > 0 && at + known.len <= text.len; at++)
            if (strncasecmp(text.ptr + at, known.ptr, known.len) == 0)
                return true;
    return false;
}
