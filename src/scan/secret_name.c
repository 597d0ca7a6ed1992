/* secret_name.c: secrets that are known by what announces them. */
#include "scan/secret.h"

#include <string.h>

typedef enum {
    NAMES_NOTHING,
    NAMES_PASSWORD, /* A person chose it, so it may be a plain word. */
    NAMES_TOKEN,    /* A machine made it. */
    NAMES_ANY_KEY,  /* Perhaps a secret: only a long random value counts. */
    NAMES_SCHEME,   /* "Bearer" */
    NAMES_HEADER,   /* "Authorization" */
    NAMES_COOKIE,
} name_kind;

static const struct {
    char ending[14];
    unsigned char len;
    bool stands_alone; /* "pass" names a secret in DB_PASS, but not in "bypass". */
    name_kind kind;
} NOUNS[] = {
#define NOUN(ending, stands_alone, kind)                                                           \
    { ending, sizeof(ending) - 1, stands_alone, kind }
    NOUN("password", false, NAMES_PASSWORD),   NOUN("passwd", false, NAMES_PASSWORD),
    NOUN("passphrase", false, NAMES_PASSWORD), NOUN("passcode", false, NAMES_PASSWORD),
    NOUN("secret", false, NAMES_PASSWORD),     NOUN("pass", true, NAMES_PASSWORD),
    NOUN("pwd", true, NAMES_PASSWORD),         NOUN("pw", true, NAMES_PASSWORD),
    NOUN("token", false, NAMES_TOKEN),         NOUN("apikey", false, NAMES_TOKEN),
    NOUN("secretkey", false, NAMES_TOKEN),     NOUN("credential", false, NAMES_TOKEN),
    NOUN("credentials", false, NAMES_TOKEN),   NOUN("auth", true, NAMES_ANY_KEY),
    NOUN("key", true, NAMES_ANY_KEY),          NOUN("sig", true, NAMES_ANY_KEY),
    NOUN("bearer", true, NAMES_SCHEME),        NOUN("authorization", true, NAMES_HEADER),
    NOUN("cookie", true, NAMES_COOKIE),
#undef NOUN
};

static const char SECRET_KEYS[] = "api secret access private signing encryption master license "
                                  "auth client account app hmac service subscription admin jwt";
static const char NAME_SUFFIXES[] = "prod production dev staging test live old new base b64 value";
static const char HARMLESS_TOKENS[] = "page next continuation cancellation eos bos pad unk";
static const char LINKING_WORDS[] = "is was to now be";
/* What follows "password:" or "the password is" in code and in ordinary sentences. */
static const char ORDINARY_WORDS[] =
    "null none nil true false undefined string str text bytes number boolean bool any object "
    "optional required empty blank wrong right correct incorrect invalid valid weak strong long "
    "short same different secret private public safe secure insecure unsafe sent kept read set "
    "unset reset shown hidden known unknown given gone lost here there fine good bad okay ready "
    "present absent mandatory necessary sensitive plaintext random unique temporary default "
    "below above input value field prompt inherit include omit pass user that this what them "
    "login enter continue proceed authenticate connect unlock decrypt expire match change work "
    "stale written forgotten stolen broken chosen again out not too yes";

enum {
    LONGEST_VALUE = 8192,
    LONGEST_NAME = 96
};

static bool among_nocase(hf_str word, const char *words) {
    char lower[24];
    if (word.len == 0 || word.len > sizeof lower)
        return false;
    for (size_t i = 0; i < word.len; i++)
        lower[i] = hf_lower(word.ptr[i]);
    return hf_str_among((hf_str){lower, word.len}, words);
}

static bool starts_part(hf_str name, size_t at) {
    return at == 0 || !hf_is_letter(name.ptr[at - 1]) ||
           (hf_is_upper(name.ptr[at]) && !hf_is_upper(name.ptr[at - 1]));
}

/* Takes the last part off a snake_case, kebab-case, camelCase or spaced name. */
static hf_str pop_part(hf_str *name) {
    size_t end = name->len;
    while (end > 0 && !hf_is_letter(name->ptr[end - 1]) && name->len - end < 4)
        end--;
    size_t start = end > 0 ? end - 1 : 0;
    while (!starts_part(*name, start))
        start--;
    hf_str part = {name->ptr + start, end - start};
    name->len = start;
    return part;
}

/* `before` is the text up to the end of the name, for "API key" is two words. */
static name_kind kind_of_ending(hf_str before, size_t name_len) {
    char last = hf_lower(before.ptr[before.len - 1]);
    for (size_t i = 0; i < HF_COUNT(NOUNS); i++) {
        size_t len = NOUNS[i].len;
        if (NOUNS[i].ending[len - 1] != last || len > name_len ||
            !hf_str_is_nocase((hf_str){before.ptr + before.len - len, len}, NOUNS[i].ending))
            continue;
        if (NOUNS[i].stands_alone && !starts_part(before, before.len - len))
            continue;
        before.len -= len;
        hf_str qualifier = pop_part(&before);
        if (NOUNS[i].kind == NAMES_ANY_KEY && among_nocase(qualifier, SECRET_KEYS))
            return NAMES_TOKEN;
        if (NOUNS[i].kind == NAMES_TOKEN && len < name_len &&
            among_nocase(qualifier, HARMLESS_TOKENS))
            return NAMES_NOTHING;
        return NOUNS[i].kind;
    }
    return NAMES_NOTHING;
}

static name_kind kind_of_name(hf_secret_word word) {
    size_t len = word.end - word.start;
    if (len > LONGEST_NAME)
        return NAMES_NOTHING;
    size_t from = word.start - HF_MIN(word.start, (size_t)16);
    hf_str before = {word.text.ptr + from, word.end - from};
    name_kind kind = kind_of_ending(before, len);
    char next = hf_char_at(word.text, word.end);
    if (kind != NAMES_NOTHING || (next != '=' && next != ':' && next != '"'))
        return kind;
    /* DB_PASSWORD_PROD, API_KEY_2 */
    hf_str name = {word.text.ptr + word.start, len};
    hf_str stem = name;
    if (among_nocase(pop_part(&stem), NAME_SUFFIXES))
        name = stem;
    while (name.len > 0 && !hf_is_letter(name.ptr[name.len - 1]))
        name.len--;
    before.len -= len - name.len;
    return name.len > 0 && name.len < len ? kind_of_ending(before, name.len) : NAMES_NOTHING;
}

static bool is_one_of(char c, const char *set) {
    return c != '\0' && strchr(set, c);
}

static size_t skip(hf_str text, size_t at, const char *set) {
    for (size_t limit = at + 64; at < limit && is_one_of(hf_char_at(text, at), set);)
        at++;
    return at;
}

typedef struct {
    hf_str text;
    size_t start;
    bool is_quoted;
    bool ends_clause; /* Nothing follows on its line, or a sentence's punctuation does. */
    bool is_argument; /* A comma, semicolon or bracket follows, as in code. */
} value;

static value read_quoted(hf_str text, size_t at, bool is_escaped) {
    char quote = text.ptr[at];
    size_t end = at + 1;
    while (end < text.len && end - at < LONGEST_VALUE && text.ptr[end] != quote &&
           text.ptr[end] != '\n')
        end += text.ptr[end] == '\\' && !is_escaped ? 2 : 1;
    end = HF_MIN(end, text.len);
    if (is_escaped && text.ptr[end - 1] == '\\')
        end--;
    return (value){.text = hf_str_slice(text, at + 1, end), .start = at + 1, .is_quoted = true};
}

/* `stops` are the characters besides white space and quotes that end a bare value. */
static value read_value(hf_str text, size_t at, const char *stops) {
    char first = hf_char_at(text, at);
    if (is_one_of(first, "\"'`"))
        return read_quoted(text, at, false);
    if (is_one_of(first, "\\brf") && is_one_of(hf_char_at(text, at + 1), "\"'"))
        return read_quoted(text, at + 1, first == '\\');
    size_t end = at;
    while (end < text.len && end - at < LONGEST_VALUE && !hf_is_space(text.ptr[end]) &&
           !is_one_of(text.ptr[end], "\"'`\\") && !is_one_of(text.ptr[end], stops))
        end++;
    while (end > at && is_one_of(text.ptr[end - 1], ".,;:)}?"))
        end--;
    char next = hf_char_at(text, skip(text, end, " \t"));
    return (value){.text = hf_str_slice(text, at, end),
                   .start = at,
                   .ends_clause = next == '\0' || is_one_of(next, "\r\n.,;#"),
                   .is_argument = is_one_of(next, ",;)}")};
}

static bool is_path_or_url(hf_str text) {
    if (hf_str_starts(text, "./") || hf_str_starts(text, "../") || hf_str_starts(text, "~/") ||
        hf_str_find(hf_str_slice(text, 0, 12), "://") != HF_NOT_FOUND)
        return true;
    size_t capitals = 0;
    for (size_t i = 0; i < text.len; i++)
        capitals += hf_is_upper(text.ptr[i]);
    bool has_folder =
        text.ptr[0] == '/' || (memchr(text.ptr, '/', text.len) && memchr(text.ptr, '.', text.len));
    return has_folder && capitals * 5 < text.len;
}

/* getenv("X"), config.password, args[0], Option<String>, self->token, db_password */
static bool is_expression(hf_str text) {
    size_t at = skip(text, 0, "&*!@:(");
    size_t start = at;
    while (hf_is_letter(hf_char_at(text, at)) || hf_char_at(text, at) == '_')
        at++;
    if (at == text.len)
        return start > 0 || memchr(text.ptr, '_', text.len);
    size_t name_end = skip(text, at, "0123456789");
    hf_str rest = hf_str_from(text, name_end);
    if (is_one_of(hf_char_at(rest, 0), "([<{") || hf_str_starts(rest, "->") ||
        hf_str_starts(rest, "::") || hf_str_starts(rest, "?."))
        return true;
    return at > start && hf_char_at(rest, 0) == '.' &&
           (memchr(rest.ptr, '(', rest.len) || !hf_secret_looks_random(rest));
}

static bool is_plain_word(hf_str text) {
    for (size_t i = 0; i < text.len; i++)
        if (!hf_is_letter(text.ptr[i]) && text.ptr[i] != '-' && (unsigned char)text.ptr[i] < 0x80)
            return false;
    return !hf_secret_looks_random(text);
}

static bool is_ordinary_word(hf_str text) {
    static const char endings[][8] = {"ed", "ing", "ble", "ly", "assword", "ecret", "oken", "Str"};
    for (size_t i = 0; i < HF_COUNT(endings); i++)
        if (hf_str_ends(text, endings[i]) && is_plain_word(text))
            return true;
    return among_nocase(text, ORDINARY_WORDS);
}

/* How sure the syntax is that a literal follows. */
typedef enum {
    SETTING,  /* NAME=value, --name value */
    CODE,     /* name = value, name: value, "the name is value" */
    MENTIONED /* "name value" */
} syntax;

static bool is_password(value found, syntax form) {
    hf_str text = found.text;
    bool has_space = memchr(text.ptr, ' ', text.len);
    if (has_space && (hf_is_space(text.ptr[0]) || hf_str_find_nocase(text, "pass") != HF_NOT_FOUND))
        return false;
    if (form == MENTIONED)
        return text.len >= 6 && !has_space && hf_secret_looks_random(text);
    if (found.is_quoted || form == SETTING)
        return text.len >= 3;
    if (!is_plain_word(text))
        return text.len >= 4;
    return text.len >= 6 && found.ends_clause && !found.is_argument;
}

static bool is_secret(name_kind kind, value found, syntax form) {
    hf_str text = found.text;
    if (hf_secret_is_placeholder(text) || is_path_or_url(text))
        return false;
    bool is_literal = found.is_quoted || (form == SETTING && !memchr(text.ptr, '(', text.len));
    if (!is_literal && is_expression(text))
        return false;
    if (is_literal ? among_nocase(text, "null none true false password string required")
                   : is_ordinary_word(text))
        return false;
    if (kind == NAMES_PASSWORD)
        return is_password(found, form);
    if (memchr(text.ptr, ' ', text.len))
        return false;
    if (kind == NAMES_ANY_KEY)
        return form == SETTING && text.len >= 20 && hf_secret_looks_random(text);
    if (form == MENTIONED)
        return text.len >= 16 && hf_secret_looks_random(text);
    return hf_secret_looks_random(text) ? text.len >= 6 : is_literal && text.len >= 12;
}

static hf_secret span_of(value found) {
    return (hf_secret){found.start, found.start + found.text.len, NULL};
}

static hf_secret secret_at(hf_str text, size_t at, name_kind kind, syntax form, const char *stops) {
    value found = read_value(text, at, stops);
    return is_secret(kind, found, form) ? span_of(found) : (hf_secret){0};
}

static size_t word_end(hf_str text, size_t at) {
    for (size_t limit = at + LONGEST_NAME; at < limit && hf_is_token_char(hf_char_at(text, at));)
        at++;
    return at;
}

static hf_secret header_value(hf_str text, size_t at) {
    at = skip(text, at, "\\\"' ");
    size_t end = word_end(text, at);
    if (among_nocase(hf_str_slice(text, at, end), "bearer basic token digest apikey bot negotiate"))
        return secret_at(text, skip(text, end, " "), NAMES_TOKEN, SETTING, "");
    return secret_at(text, at, NAMES_TOKEN, CODE, "");
}

static hf_secret cookie_value(hf_str text, size_t at) {
    at = skip(text, at, "\\\"' ");
    size_t name_end = word_end(text, at);
    if (name_end == at || hf_char_at(text, name_end) != '=')
        return (hf_secret){0};
    size_t end = name_end;
    while (end < text.len && end - at < LONGEST_VALUE && !is_one_of(text.ptr[end], "\r\n\"'\\"))
        end++;
    hf_str values = hf_str_slice(text, name_end + 1, end);
    bool is_real = values.len >= 8 && !hf_secret_is_placeholder(values);
    return is_real ? (hf_secret){name_end + 1, end, NULL} : (hf_secret){0};
}

static bool has_lower_case(hf_secret_word word) {
    for (size_t i = word.start; i < word.end; i++)
        if (hf_is_letter(word.text.ptr[i]) && !hf_is_upper(word.text.ptr[i]))
            return true;
    return false;
}

/* Where the value starts after `=`, `:`, `:=`, `=>` or `: type =`; 0 if `at` has none of them. */
static size_t after_operator(hf_str text, size_t at) {
    char sign = hf_char_at(text, at);
    char next = hf_char_at(text, at + 1);
    if ((sign != '=' && sign != ':') || next == sign)
        return 0;
    at = skip(text, at + (next == '=' || next == '>' ? 2 : 1), " \t");
    size_t type_end = word_end(text, skip(text, at, "&"));
    if (sign == ':' && hf_str_starts(hf_str_from(text, type_end), " = "))
        return type_end + 3;
    return at;
}

static hf_secret assigned(hf_secret_word word, name_kind kind, size_t at) {
    hf_str text = word.text;
    if (kind == NAMES_HEADER)
        return header_value(text, at);
    if (kind == NAMES_COOKIE)
        return cookie_value(text, at);
    char before = hf_char_at(text, word.start - 1);
    bool is_tight = text.ptr[word.end] == '=';
    if (is_tight && at > word.end + 1)
        return (hf_secret){0};
    bool in_list = is_one_of(before, "?&;");
    bool is_setting = is_tight && (in_list || text.ptr[word.start] == '-' || !has_lower_case(word));
    /* Test runners print "PASS: name". */
    if (!is_tight && hf_str_is(hf_str_slice(text, word.start, word.end), "PASS"))
        return (hf_secret){0};
    return secret_at(text, at, kind, is_setting ? SETTING : CODE, in_list ? "&;" : "");
}

/* "the password is X", "the token for the staging API is X", "log in with password X" */
static hf_secret in_sentence(hf_str text, size_t at, name_kind kind) {
    hf_str first = hf_str_slice(text, at, word_end(text, at));
    size_t words_left = among_nocase(first, "for of on in to") ? 7 : 1;
    for (size_t next = at; words_left > 0; words_left--) {
        size_t end = next;
        while (end < text.len && end - next < LONGEST_NAME && !is_one_of(text.ptr[end], " \n:"))
            end++;
        bool links = among_nocase(hf_str_slice(text, next, end), LINKING_WORDS) ||
                     (next > at && hf_char_at(text, end) == ':');
        if (end == next || is_one_of(text.ptr[end - 1], ".,;?!"))
            break;
        bool is_weak = hf_str_is(hf_str_slice(text, next, end), "to");
        next = skip(text, end, ": ");
        hf_secret secret =
            links ? secret_at(text, next, kind, is_weak ? MENTIONED : CODE, "") : (hf_secret){0};
        if (secret.end)
            return secret;
        words_left += links && next - at < LONGEST_NAME;
    }
    return secret_at(text, at, kind, MENTIONED, "");
}

/* Short flags mean a password only to certain programs. */
static hf_secret after_short_flag(hf_secret_word word) {
    static const struct {
        char program[12];
        char flag[8];
        bool is_attached;
    } FLAGS[] = {{"mysql", "-p", true},   {"mariadb", "-p", true}, {"sshpass", "-p", false},
                 {" login", "-p", false}, {"mongo", "-p", false},  {"redis-cli", "-a", false},
                 {"sqlcmd", "-P", false}, {"curl", "-u", false},   {"curl", "--user", false}};
    hf_str flag = hf_str_slice(word.text, word.start, word.end);
    for (size_t i = 0; i < HF_COUNT(FLAGS); i++) {
        if (!(FLAGS[i].is_attached ? hf_str_starts : hf_str_is)(flag, FLAGS[i].flag))
            continue;
        size_t from = word.start;
        while (from > 0 && word.start - from < 256 && !is_one_of(word.text.ptr[from - 1], "\n|;&"))
            from--;
        if (hf_str_find(hf_str_slice(word.text, from, word.start), FLAGS[i].program) ==
            HF_NOT_FOUND)
            continue;
        size_t at = FLAGS[i].is_attached ? word.start + 2 : skip(word.text, word.end, " ");
        value found = read_value(word.text, at, "");
        if (hf_equal(FLAGS[i].program, "curl")) {
            hf_str user;
            hf_str_next(&found.text, ':', &user);
            found.start += user.len + 1;
        }
        if (is_secret(NAMES_PASSWORD, found, SETTING) && found.text.ptr[0] != '-')
            return span_of(found);
    }
    return (hf_secret){0};
}

hf_secret hf_secret_by_name(hf_secret_word word) {
    hf_str text = word.text;
    bool is_flag = text.ptr[word.start] == '-';
    hf_secret secret = is_flag ? after_short_flag(word) : (hf_secret){0};
    name_kind kind = secret.end ? NAMES_NOTHING : kind_of_name(word);
    if (kind == NAMES_NOTHING)
        return secret;
    size_t at = skip(text, skip(text, word.end, "\\\"'`]*"), " \t");
    size_t value_start = after_operator(text, at);
    if (value_start)
        return assigned(word, kind, value_start);
    if (hf_char_at(text, word.start - 1) == '<' && hf_char_at(text, word.end) == '>') {
        value element = read_value(text, word.end + 1, "<");
        bool is_closed = hf_char_at(text, element.start + element.text.len) == '<';
        return is_closed && is_secret(kind, element, SETTING) ? span_of(element) : secret;
    }
    if (hf_char_at(text, word.end) != ' ' || kind == NAMES_HEADER || kind == NAMES_COOKIE)
        return secret;
    if (kind == NAMES_SCHEME)
        return secret_at(text, at, NAMES_TOKEN, MENTIONED, "");
    if (is_flag && hf_char_at(text, at) != '-')
        return secret_at(text, at, kind,
                         is_ordinary_word(read_value(text, at, "").text) ? CODE : SETTING, "");
    hf_str name = hf_str_slice(text, word.start, word.end);
    /* In a sentence these are ordinary words: "tests pass", "the secret is patience". */
    if (among_nocase(name, "pass pwd"))
        return secret;
    return in_sentence(text, at, hf_str_is_nocase(name, "secret") ? NAMES_TOKEN : kind);
}
