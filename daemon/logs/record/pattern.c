#include "daemon/logs/record/pattern.h"

#include <pthread.h>

const GRegex *pattern_regex(struct pattern *pattern)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&lock);
    if (!pattern->compiled)
        pattern->compiled = g_regex_new(pattern->text, G_REGEX_RAW, 0, NULL);
    pthread_mutex_unlock(&lock);
    g_assert(pattern->compiled);
    return pattern->compiled;
}

bool pattern_matches(struct pattern *pattern, const char *text)
{
    return g_regex_match(pattern_regex(pattern), text, 0, NULL);
}

char *pattern_replace(struct pattern *pattern, const char *text, const char *replacement)
{
    char *replaced =
        g_regex_replace_literal(pattern_regex(pattern), text, -1, 0, replacement, 0, NULL);
    return replaced ? replaced : g_strdup(replacement);
}

GStrv pattern_groups(struct pattern *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern_regex(pattern), text, 0, &match))
        return NULL;

    int count = g_regex_get_capture_count(pattern->compiled) + 1;
    GStrv groups = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++) {
        char *group = g_match_info_fetch(match, i);
        groups[i] = group ? group : g_strdup("");
    }
    return groups;
}
