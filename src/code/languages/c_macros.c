#include "code/languages/c_macros.h"

#include "base/text.h"
#include "code/words.h"

#include <string.h>

enum {
    LOOKAHEAD_BYTES = 256
};

static hf_str take_word(hf_str *rest) {
    *rest = hf_str_trim(*rest);
    size_t length = 0;
    while (length < rest->len && hf_is_word(rest->ptr[length]))
        length++;
    hf_str word = {rest->ptr, length};
    *rest = hf_str_from(*rest, length);
    return word;
}

static bool is_export_macro(hf_str word) {
    for (size_t i = 0; i < word.len; i++)
        if (hf_is_letter(word.ptr[i]) && !hf_is_upper(word.ptr[i]))
            return false;
    return word.len > 3 && hf_code_word_within("export-macros", word);
}

/* Empty if the declaration that starts here has none. Its line breaks make no difference. */
static hf_str macro_in(hf_str rest) {
    hf_str macro = take_word(&rest);
    bool is_class = hf_str_is(macro, "class") || hf_str_is(macro, "struct");
    if (is_class)
        macro = take_word(&rest);
    if (!is_export_macro(macro))
        return hf_str_of(NULL);
    hf_str next = take_word(&rest);
    rest = hf_str_trim(rest);
    /* In `LIB_API name(void);` and `struct MY_API api;` it is the type. */
    bool is_type = rest.len > 0 && strchr(is_class ? "(;=,[)" : ";=,[)", rest.ptr[0]);
    if (hf_str_starts(rest, "(")) /* Unless it is `LIB_API int (name)(void);`. */
        is_type |= !hf_str_starts(
            hf_str_trim(hf_str_from(rest, HF_MIN(hf_str_find(rest, ")"), rest.len) + 1)), "(");
    return next.len > 0 && !is_type ? macro : hf_str_of(NULL);
}

hf_str hf_blank_export_macros(hf_arena *arena, hf_str text) {
    char *copy = NULL;
    hf_str rest = text;
    hf_str line;
    while (hf_str_next_line(&rest, &line)) {
        line = hf_str_trim(line);
        if (line.len == 0)
            continue;
        hf_str macro = macro_in(
            hf_text_head(hf_str_from(text, (size_t)(line.ptr - text.ptr)), LOOKAHEAD_BYTES));
        if (macro.len == 0)
            continue;
        copy = copy ? copy : hf_str_copy(arena, text);
        memset(copy + (macro.ptr - text.ptr), ' ', macro.len);
    }
    return copy ? (hf_str){copy, text.len} : text;
}
