#include "daemon/logs/record/secrets.h"

#include <glib.h>
#include <string.h>
#include <xxhash.h>

#include "daemon/logs/record/pattern.h"

enum { SHORTEST_KEY_BODY = 16, SHORTEST_KEY = SHORTEST_KEY_BODY + 3 };

#define SECRET_WORDS                                                                 \
    "(?:(?:api|access|secret|private|subscription|auth|license)[ _-]?key(?:[_-]id)?" \
    "|(?:api|access|auth|bearer|refresh|session|bot|hf|hub|github)[ _-]?token"       \
    "|secret|passw(?:or)?d|authorization|credentials?)"

static struct pattern secret_name = {"(?i)" SECRET_WORDS
                                     "s?$|(?:^|[_.-])(?:key|token|auth|cookies?|pwd|pat|dsn)$"};

/* \K leaves the label standing. may_have_label must let through all that this matches. */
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

static bool may_be_in_key(char c)
{
    return is_key_character(c) || c == '.';
}

/* The next stretch of such characters that is as long as a key, or the end. Each is looked at from
 * its far end, so most of the text is passed over unread. */
static const char *next_long_word(const char *start, const char *end)
{
    while (end - start >= SHORTEST_KEY) {
        const char *p = start + SHORTEST_KEY;
        while (p > start && may_be_in_key(p[-1]))
            p--;
        if (p == start)
            return start;
        start = p;
    }
    return end;
}

static char *redact_keys(const char *text)
{
    GString *out = NULL;
    const char *copied = text, *end = text + strlen(text);

    for (const char *p = text; (p = next_long_word(p, end)) < end;) {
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

/* Whether the text before a colon or an equals sign ends as a label of labelled_secret does. */
static bool ends_in_label(const char *text, const char *end)
{
#define WORD(text) text, sizeof(text) - 1
    static const struct {
        const char *word;
        ptrdiff_t length;
    } endings[] = {{WORD("key")},        {WORD("key_id")},      {WORD("key-id")},
                   {WORD("token")},      {WORD("secret")},      {WORD("password")},
                   {WORD("passwd")},     {WORD("sig")},         {WORD("authorization")},
                   {WORD("credential")}, {WORD("credentials")}, {WORD("provided")}};

    end -= end > text && (unsigned char)end[-1] <= ' ';
    end -= end > text && (end[-1] == '"' || end[-1] == '\'');
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        ptrdiff_t length = endings[i].length;
        if (end - text >= length && (end[-length] | ' ') == *endings[i].word &&
            g_ascii_strncasecmp(end - length, endings[i].word, length) == 0)
            return true;
    }
    return false;
}

static bool starts_url_with_user(const char *colon)
{
    return strncmp(colon, "://", 3) == 0 && colon[3 + strcspn(colon + 3, "/@ ")] == '@';
}

/* Spares nearly all text the regular expression, which is slow. */
static bool may_have_label(const char *text)
{
    for (const char *p = text; (p = strpbrk(p, ":=bB")); p++) {
        if (g_ascii_isalpha(*p) ? g_ascii_strncasecmp(p, "bearer ", 7) == 0
                                : ends_in_label(text, p) || starts_url_with_user(p))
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
