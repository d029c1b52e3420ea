#include "daemon/logs/record/secrets.h"

#include <glib.h>
#include <string.h>
#include <xxhash.h>

#include "daemon/logs/record/pattern.h"

enum { SHORTEST_KEY_BODY = 16 };

#define SECRET_WORDS                                                                 \
    "(?:(?:api|access|secret|private|subscription|auth|license)[ _-]?key(?:[_-]id)?" \
    "|(?:api|access|auth|bearer|refresh|session|bot|hf|hub|github)[ _-]?token"       \
    "|secret|passw(?:or)?d|authorization|credentials?)"

static struct pattern secret_name = {"(?i)" SECRET_WORDS
                                     "s?$|(?:^|[_.-])(?:key|token|auth|cookies?|pwd|pat|dsn)$"};

/* \K leaves the label standing. */
static struct pattern labelled_secret = {
    "(?i)(?:(?:" SECRET_WORDS "|[?&](?:key|token|sig)|[a-z]_(?:key|token)(?==))"
    "(?: provided)?[\"']?\\s?[=:]\\s?[\"']?(?:(?:bearer|basic|token) )?|\\bbearer (?=\\S*\\d))"
    "\\K(?!\\[)(?=[^\\s\"',;&]{0,15}[\\d_*-]|[^\\s\"',;&]{16})[^\\s\"',;&]{6,}"
    "|://[^\\s/:@]*:\\K(?!\\[)[^\\s/@]+(?=@)"};

bool secrets_in_name(const char *name)
{
    return strlen(name) >= 3 && pattern_matches(&secret_name, name);
}

static bool is_key_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '-';
}

/* How providers start their keys. */
static size_t key_prefix_length(const char *word)
{
    static const char *const prefixes[] = {
        "sk-",   "sk_",  "pk-",  "rk_",  "hf_",   "gsk_",        "xai-",   "pplx-",  "nvapi-",
        "tvly-", "r8_",  "fw_",  "csk-", "AIza",  "AKIA",        "ASIA",   "ya29.",  "eyJ",
        "ghp_",  "gho_", "ghs_", "ghu_", "xoxb-", "github_pat_", "glpat-", "tgp_v1", "xoxp-"};

    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (word[0] == prefixes[i][0] && word[1] == prefixes[i][1] &&
            g_str_has_prefix(word, prefixes[i]))
            return strlen(prefixes[i]);
    }
    return 0;
}

/* The length of what starts here as a key does, or 0. Words joined by dashes, as in a task named
 * sk-learn-model-selection-2, are not one. */
static size_t candidate_length(const char *word, bool *is_key)
{
    size_t prefix = key_prefix_length(word), length = prefix, unbroken = 0, longest = 0;
    bool has_capital = false;

    for (; prefix && (is_key_character(word[length]) || (word[length] == '.' && *word == 'e'));
         length++) {
        unbroken = g_ascii_isalnum(word[length]) ? unbroken + 1 : 0;
        longest = MAX(longest, unbroken);
        has_capital |= g_ascii_isupper(word[length]);
    }
    *is_key = length - prefix >= SHORTEST_KEY_BODY &&
              (longest >= SHORTEST_KEY_BODY || (has_capital && g_str_has_prefix(word, "sk")));
    return length;
}

static char *redact_keys(const char *text)
{
    GString *out = NULL;
    const char *copied = text, *end = text + strlen(text);

    for (const char *p = text; end - p > SHORTEST_KEY_BODY;) {
        bool is_key;
        size_t length = candidate_length(p, &is_key);
        if (is_key) {
            out = out ? out : g_string_new(NULL);
            g_string_append(g_string_append_len(out, copied, p - copied), SECRETS_REDACTED);
            copied = p + length;
        }
        p += length;
        while (g_ascii_isalnum(*p))
            p++;
        p += *p != '\0';
    }
    return out ? g_string_free(g_string_append(out, copied), FALSE) : NULL;
}

/* Spares most text the regular expression, which is slow. Each label holds one of these. */
static bool may_have_label(const char *text)
{
    static const char *const signs[] = {"key",        "token", "secret",  "passw", "authorization",
                                        "credential", "sig=",  "bearer ", "://"};

    if (!strpbrk(text, "=: "))
        return false;
    g_autofree char *lower = g_ascii_strdown(text, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (strstr(lower, signs[i]))
            return true;
    }
    return false;
}

char *secrets_redact(const char *text, bool keep_distinct)
{
    if (strlen(text) < SECRETS_SHORTEST)
        return NULL;
    g_autofree char *redacted = redact_keys(text);
    const char *rest = redacted ? redacted : text;

    if (may_have_label(rest) && pattern_matches(&labelled_secret, rest)) {
        char *without = pattern_replace(&labelled_secret, rest, SECRETS_REDACTED);
        g_free(redacted);
        redacted = without;
    }
    if (!redacted || !keep_distinct)
        return g_steal_pointer(&redacted);
    return g_strdup_printf("%s #%08x", redacted, (unsigned)XXH3_64bits(text, strlen(text)));
}
