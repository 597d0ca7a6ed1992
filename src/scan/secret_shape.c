/* secret_shape.c: secrets that can be told by their shape alone. */
#include "scan/secret.h"

#include <string.h>

/* Arrays, not pointers: a table of pointers is relocated at every start. */
typedef struct {
    char prefix[28];
    unsigned char min_body;
    char more_chars[4]; /* Besides letters and digits. */
    char kind[28];
} token_shape;

static const token_shape SHAPES[] = {
    {"AKIA", 16, "", "AWS access key"},
    {"ASIA", 16, "", "AWS access key"},
    {"AIza", 30, "_-", "Google API key"},
    {"AGE-SECRET-KEY-", 40, "", "age secret key"},
    {"ATATT3", 40, "_-=", "Atlassian token"},
    {"GOCSPX-", 20, "_-", "Google client secret"},
    {"NRAK-", 24, "", "New Relic key"},
    {"PMAK-", 40, "-", "Postman key"},
    {"SG.", 40, "_-.", "SendGrid key"},
    {"dapi", 32, "", "Databricks token"},
    {"dckr_pat_", 20, "_-", "Docker token"},
    {"doo_v1_", 40, "", "DigitalOcean token"},
    {"dop_v1_", 40, "", "DigitalOcean token"},
    {"dp.pt.", 36, "", "Doppler token"},
    {"figd_", 30, "_-", "Figma token"},
    {"gho_", 20, "", "GitHub token"},
    {"ghp_", 20, "", "GitHub token"},
    {"ghr_", 20, "", "GitHub token"},
    {"ghs_", 20, "", "GitHub token"},
    {"ghu_", 20, "", "GitHub token"},
    {"github_pat_", 22, "_", "GitHub token"},
    {"gldt-", 20, "_-", "GitLab token"},
    {"glpat-", 20, "_-", "GitLab token"},
    {"glptt-", 20, "_-", "GitLab token"},
    {"glrt-", 20, "_-", "GitLab token"},
    {"glsa_", 32, "_", "Grafana token"},
    {"gsk_", 40, "", "Groq key"},
    {"hf_", 30, "", "Hugging Face token"},
    {"hooks.slack.com/services/", 30, "/", "Slack webhook"},
    {"discord.com/api/webhooks/", 40, "/_-", "Discord webhook"},
    {"hvs.", 24, "_-", "Vault token"},
    {"lin_api_", 32, "", "Linear key"},
    {"npm_", 30, "", "npm token"},
    {"ntn_", 40, "", "Notion token"},
    {"pplx-", 40, "", "Perplexity key"},
    {"pul-", 40, "", "Pulumi token"},
    {"pypi-AgE", 30, "_-", "PyPI token"},
    {"r8_", 32, "", "Replicate token"},
    {"rk_live_", 16, "", "Stripe key"},
    {"rk_test_", 16, "", "Stripe key"},
    {"rubygems_", 40, "", "RubyGems key"},
    {"sbp_", 40, "", "Supabase token"},
    {"shpat_", 32, "", "Shopify token"},
    {"shpss_", 32, "", "Shopify token"},
    {"sk-ant-", 20, "_-", "Anthropic key"},
    {"sk-admin-", 20, "_-", "OpenAI key"},
    {"sk-or-v1-", 32, "", "OpenRouter key"},
    {"sk-proj-", 20, "_-", "OpenAI key"},
    {"sk-svcacct-", 20, "_-", "OpenAI key"},
    {"sk-live-", 16, "_-", "API key"},
    {"sk-", 20, "", "API key"},
    {"sk_live_", 16, "", "Stripe key"},
    {"sk_test_", 16, "", "Stripe key"},
    {"sntrys_", 40, "_=+", "Sentry token"},
    {"sq0atp-", 22, "_-", "Square token"},
    {"sq0csp-", 40, "_-", "Square token"},
    {"tskey-", 24, "-", "Tailscale key"},
    {"whsec_", 24, "+/=", "webhook secret"},
    {"xai-", 40, "", "xAI key"},
    {"xapp-", 20, "-", "Slack token"},
    {"xoxa-", 16, "-", "Slack token"},
    {"xoxb-", 16, "-", "Slack token"},
    {"xoxp-", 16, "-", "Slack token"},
    {"xoxr-", 16, "-", "Slack token"},
    {"xoxs-", 16, "-", "Slack token"},
    {"ya29.", 30, "_-.", "Google access token"},
};

enum {
    SHORTEST_TOKEN = 20,
    LONGEST_USER_INFO = 512,
    LONGEST_ARMOR = 48, /* "-----BEGIN PGP PRIVATE KEY BLOCK-----" and a margin. */
    KEY_LINE = 16,      /* Base64 this long is a line of a key, not a word. */
};

static size_t run_end(hf_str text, size_t at, const char *more_chars) {
    while (at < text.len &&
           (hf_is_alphanumeric(text.ptr[at]) || (text.ptr[at] && strchr(more_chars, text.ptr[at]))))
        at++;
    return at;
}

static hf_secret provider_token(hf_str text, size_t start) {
    hf_str rest = hf_str_from(text, start);
    for (size_t i = 0; i < HF_COUNT(SHAPES) && rest.len >= SHORTEST_TOKEN; i++) {
        const token_shape *shape = &SHAPES[i];
        if (shape->prefix[0] != rest.ptr[0] || !hf_str_starts(rest, shape->prefix))
            continue;
        size_t body_start = start + strlen(shape->prefix);
        size_t end = run_end(text, body_start, shape->more_chars);
        while (end > body_start && text.ptr[end - 1] == '.')
            end--;
        hf_str body = hf_str_slice(text, body_start, end);
        if (body.len < shape->min_body)
            continue;
        /* A sample from a manual is masked too, but is no reason to stop a call. */
        return (hf_secret){start, end, hf_secret_is_placeholder(body) ? NULL : shape->kind};
    }
    return (hf_secret){0};
}

static hf_secret web_token(hf_secret_word word) {
    if (!hf_str_starts(hf_str_from(word.text, word.start), "eyJ") ||
        hf_char_at(word.text, word.end) != '.')
        return (hf_secret){0};
    size_t end = run_end(word.text, word.end + 1, "_-");
    if (end - word.end < 8)
        return (hf_secret){0};
    size_t claims_end = end;
    while (hf_char_at(word.text, end) == '.' && hf_is_token_char(hf_char_at(word.text, end + 1)))
        end = run_end(word.text, end + 1, "_-");
    return (hf_secret){word.start, end, end - claims_end > 20 ? "JSON web token" : NULL};
}

/* The end of a line such as "-----BEGIN RSA PRIVATE KEY-----" that starts at `at`, or 0. */
static size_t armor_end(hf_str text, size_t at, const char *opening) {
    hf_str line = hf_str_slice(text, at, at + LONGEST_ARMOR);
    size_t label = hf_str_starts(line, opening) ? hf_str_find(line, "PRIVATE KEY") : HF_NOT_FOUND;
    if (label == HF_NOT_FOUND || memchr(line.ptr, '\n', label))
        return 0;
    size_t end = at + label + strlen("PRIVATE KEY");
    if (hf_str_starts(hf_str_from(text, end), " BLOCK"))
        end += strlen(" BLOCK");
    while (hf_char_at(text, end) == '-')
        end++;
    return end;
}

static bool is_base64(char c) {
    return hf_is_alphanumeric(c) || c == '+' || c == '/' || c == '=';
}

/* A key may be cut, quoted, escaped, numbered by line or carry headers. So it goes on to its END
 * line, or to its last line of base64 before a longer stretch of anything else. */
static hf_secret key_from_begin(hf_str text, size_t start, size_t at) {
    enum {
        LONGEST_GAP = 160
    };
    size_t end = 0;
    for (size_t last = at; at < text.len && at - last < LONGEST_GAP;) {
        size_t closed = text.ptr[at] == '-' ? armor_end(text, at, "-----END") : 0;
        if (closed)
            return end ? (hf_secret){start, closed, "private key"} : (hf_secret){0};
        size_t run = run_end(text, at, "+/=");
        bool is_cut_line = run == text.len && run > at && at - last <= 2;
        if (run - at >= KEY_LINE || is_cut_line)
            last = end = run;
        at = HF_MAX(run, at + 1);
    }
    return (hf_secret){start, end, end > start + 2 * (size_t)LONGEST_ARMOR ? "private key" : NULL};
}

/* Only the tail of a key is there, as after `tail`. Its last line may be short. */
static hf_secret key_from_end(hf_str text, size_t at, size_t end, size_t floor) {
    size_t start = 0;
    bool found = false;
    for (size_t last = at; at > floor && last - at < 2 * (size_t)KEY_LINE;) {
        size_t run = at;
        while (run > floor && is_base64(text.ptr[run - 1]))
            run--;
        if (at - run >= KEY_LINE) {
            last = start = run;
            found = true;
        }
        at = run < at ? run : at - 1;
    }
    return found ? (hf_secret){start, end, NULL} : (hf_secret){0};
}

static hf_secret private_key(hf_secret_word word, size_t floor) {
    hf_str spelled = hf_str_slice(word.text, word.start, word.end);
    const char *opening = hf_str_ends(spelled, "-----BEGIN") ? "-----BEGIN"
                          : hf_str_ends(spelled, "-----END") ? "-----END"
                                                             : NULL;
    if (!opening)
        return (hf_secret){0};
    size_t start = word.end - strlen(opening);
    size_t end = armor_end(word.text, start, opening);
    if (!end)
        return (hf_secret){0};
    return hf_str_ends(spelled, "END") ? key_from_end(word.text, start, end, floor)
                                       : key_from_begin(word.text, start, end);
}

static bool is_throwaway_login(hf_str user, hf_str password, hf_str host) {
    return hf_str_equal(user, password) || password.len < 8 || !hf_secret_looks_random(password) ||
           hf_str_starts(host, "localhost") || hf_str_starts(host, "127.") ||
           hf_str_find(hf_str_slice(host, 0, 24), "example.") != HF_NOT_FOUND;
}

/* `at` is just past "://". People leave '@', '#' and '/' unescaped in passwords. */
static hf_secret url_password(hf_str text, size_t at) {
    size_t colon = 0;
    size_t host = 0;
    for (size_t i = at; i < text.len && i - at < LONGEST_USER_INFO; i++) {
        char c = text.ptr[i];
        if (hf_is_space(c) || c == '"' || c == '\'' || c == '`' || (c == ',' && host))
            break;
        if ((c == '/' || c == '?') &&
            (host || !colon || text.ptr[at] == '[' || hf_is_digit(text.ptr[colon + 1])))
            break;
        if (c == ':' && !colon && !host)
            colon = i;
        if (c == '@')
            host = i + 1;
    }
    if (!host)
        return (hf_secret){0};
    size_t start = colon ? colon + 1 : at;
    hf_str password = hf_str_slice(text, start, host - 1);
    bool is_user_name = !colon && (password.len < 20 || !hf_secret_looks_random(password));
    if (is_user_name || hf_secret_is_placeholder(password))
        return (hf_secret){0};
    bool is_certain = colon && !is_throwaway_login(hf_str_slice(text, at, colon), password,
                                                   hf_str_from(text, host));
    return (hf_secret){start, host - 1, is_certain ? "password in a URL" : NULL};
}

hf_secret hf_secret_by_shape(hf_secret_word word, size_t floor) {
    char next = hf_char_at(word.text, word.end);
    if (next == ':' && hf_str_starts(hf_str_from(word.text, word.end), "://"))
        return url_password(word.text, word.end + 3);
    size_t len = word.end - word.start;
    bool goes_on = next == '.' && hf_is_token_char(hf_char_at(word.text, word.end + 1));
    if (len < strlen("-----END") && !goes_on)
        return (hf_secret){0};
    hf_secret secret = next == ' ' ? private_key(word, floor) : (hf_secret){0};
    if (secret.end || (len < SHORTEST_TOKEN && !goes_on))
        return secret;
    /* A diff or a flag puts dashes before a token. */
    while (word.start + 1 < word.end && word.text.ptr[word.start] == '-')
        word.start++;
    secret = provider_token(word.text, word.start);
    return secret.end ? secret : web_token(word);
}
