/* secret_value.c: telling a real value from one that stands in for it. */
#include "scan/secret.h"

static bool is_reference(hf_str value) {
    static const char openings[][12] = {
        "${", "$(",  "{{",     "#{",   "%(",   "%{",   "<", "[redac", "op://",
        "**", "...", "vault:", "env:", "ENC[", "arn:", "`", "…",      "••"};
    for (size_t i = 0; i < HF_COUNT(openings); i++)
        if (hf_str_starts_nocase(value, openings[i]))
            return true;
    char first = value.ptr[0];
    char last = value.ptr[value.len - 1];
    if ((first == '{' && last == '}') || (first == '%' && (last == '%' || value.len == 2)))
        return true;
    if (first != '$')
        return false;
    size_t end = 1;
    while (hf_is_word(hf_char_at(value, end)))
        end++;
    hf_str name = hf_str_slice(value, 1, end);
    /* "$2b$12$..." and "$ecr3t!" are values. */
    char after = hf_char_at(value, end);
    return after != '$' && after != '!' && (name.len < 12 || !hf_secret_looks_random(name));
}

/* API_KEY: the name of a variable where its value should be. */
static bool is_constant_name(hf_str value) {
    bool has_underscore = false;
    for (size_t i = 0; i < value.len; i++) {
        if (!hf_is_upper(value.ptr[i]) && value.ptr[i] != '_')
            return false;
        has_underscore |= value.ptr[i] == '_';
    }
    return has_underscore;
}

static bool repeats_one_character(hf_str value) {
    for (size_t i = 1; i < value.len; i++)
        if (value.ptr[i] != value.ptr[0])
            return false;
    return true;
}

bool hf_secret_is_placeholder(hf_str value) {
    static const char markers[][12] = {"xxxxx",     "your_",   "your-", "example",  "placeholder",
                                       "redacted",  "_here",   "-here", "changeme", "change-me",
                                       "change_me", "replace", "****",  "${",       "{{"};
    if (value.len == 0 || is_reference(value) || is_constant_name(value) ||
        repeats_one_character(value))
        return true;
    for (size_t i = 0; i < HF_COUNT(markers); i++)
        if (hf_str_find_nocase(value, markers[i]) != HF_NOT_FOUND)
            return true;
    return false;
}

bool hf_secret_looks_random(hf_str value) {
    size_t digits = 0;
    size_t letters = 0;
    size_t case_changes = 0;
    for (size_t i = 0; i < value.len; i++) {
        digits += hf_is_digit(value.ptr[i]);
        letters += hf_is_letter(value.ptr[i]);
        case_changes += i > 0 && hf_is_upper(value.ptr[i]) && hf_is_letter(value.ptr[i - 1]) &&
                        !hf_is_upper(value.ptr[i - 1]);
    }
    return (digits > 0 && letters > 0) || (value.len >= 16 && case_changes * 6 >= value.len);
}
