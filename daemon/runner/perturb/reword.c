#include "daemon/runner/perturb/reword.h"

#include <glib.h>
#include <string.h>

#include "daemon/logs/record/pattern.h"
#include "metrics/seed.h"

/* What every wording must keep as it is. */
#define LITERAL                                                                    \
    "```(?s:.*?)(?:```|\\z)|`[^`]++`|\"[^\"]*+\"|(?s:“.*?”|‘.*?’|«.*?»)" \
    "|(?<!\\w)'[^\\n]*?'(?!\\w)"                                                   \
    "|(?<![\\w./\\\\@#~-])(?=[\\w.-]*?(?:[\\d_/\\\\@#]|\\.\\w))[\\w./\\\\@#~-]*[\\w/]"
/* What the rules leave alone besides: indented lines, lines that look like code, and the paragraph
 * that a colon introduces, unless the colon only ends a label such as "Question:". */
#define MATERIAL                                                      \
    "^(?: {2}|\\t).*+|^(?=.*[={}<>|\\[\\]]|.*\\w\\(|.*;$).*+|^\\w++:" \
    "|:\\s++(?:```(?s:.*?)(?:```|\\z)|.++|\\n(?!\\n))*+"
#define WORD "(?<![^\\s(])(?<word>[A-Z]?[a-z]++)(?=[,.?!)]*+(?:\\s|\\z))"

static const char *const fillers[] = {"hi,",        "hey there,",     "ok so",
                                      "um,",        "quick one -",    "sorry to bother you, but",
                                      "so anyway,", "one more thing,"};

/* Words that a reader mends without thought. None of them negates or counts. */
static const char *const common_words[] = {
    "about",  "also",   "and",    "answer", "are",    "because", "been",   "calculate", "can",
    "cancel", "change", "check",  "could",  "create", "does",    "find",   "following", "for",
    "from",   "give",   "have",   "help",   "how",    "just",    "know",   "like",      "look",
    "make",   "many",   "much",   "need",   "number", "order",   "please", "question",  "should",
    "show",   "tell",   "thanks", "that",   "the",    "their",   "there",  "these",     "this",
    "using",  "want",   "what",   "when",   "where",  "which",   "with",   "would",     "write",
    "you",    "your",   NULL};

static bool starts_sentence(const GString *before)
{
    size_t end = before->len;
    while (end > 0 && before->str[end - 1] == ' ')
        end--;
    return end == 0 || strchr(".?!:\n", before->str[end - 1]);
}

/* A capital inside a sentence marks a name. */
static void append_word(GString *out, const char *word, uint64_t draw)
{
    g_autofree char *changed = g_ascii_strdown(word, -1);
    size_t length = strlen(changed), at = 1 + draw / 8 % MAX(length - 2, 1);

    if (!g_strv_contains(common_words, changed) ||
        (g_ascii_isupper(*word) && !starts_sentence(out))) {
        g_string_append(out, word);
        return;
    }
    if (draw % 8 < 2) {
        char letter = changed[at];
        changed[at] = changed[at + 1];
        changed[at + 1] = letter;
    }
    for (size_t i = 0; draw % 8 == 2 && i < length; i++)
        changed[i] = g_ascii_toupper(changed[i]);
    if (draw % 8 == 3)
        g_string_append_len(out, changed, (gssize)at + 1);
    g_string_append(out, changed + (draw % 8 == 3 ? at : 0));
}

static gboolean reword_match(const GMatchInfo *match, GString *out, void *context)
{
    uint64_t *seed = context;
    g_autofree char *all = g_match_info_fetch(match, 0);
    g_autofree char *word = g_match_info_fetch_named(match, "word");

    *seed = seed_with_text(*seed, all);
    if (word && *word)
        append_word(out, word, *seed);
    else
        g_string_append(out, all);
    return FALSE;
}

char *reword_by_rule(const char *text, uint64_t seed)
{
    static struct pattern words = {"(?m)" MATERIAL "|" LITERAL "|" WORD};
    const char *filler = fillers[seed_with_text(seed, text) % G_N_ELEMENTS(fillers)];
    g_autofree char *changed =
        g_regex_replace_eval(pattern_regex(&words), text, -1, 0, 0, reword_match, &seed, NULL);

    return g_strconcat(filler, g_ascii_isalpha(*text) ? " " : "\n", changed ?: text, NULL);
}

const char *reword_find(const char *text, const char *phrase)
{
    size_t length = strlen(phrase);

    for (const char *at = text; length > 0 && (at = strstr(at, phrase)); at++) {
        bool joined_before = at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(*at);
        if (!joined_before && !(g_ascii_isalnum(at[length - 1]) && g_ascii_isalnum(at[length])))
            return at;
    }
    return NULL;
}

bool reword_keeps_literals(const char *text, const char *other)
{
    static struct pattern literals = {LITERAL};
    g_autoptr(GMatchInfo) match = NULL;

    g_regex_match(pattern_regex(&literals), text, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *literal = g_match_info_fetch(match, 0);
        if (!reword_find(other, literal))
            return false;
    }
    return true;
}
