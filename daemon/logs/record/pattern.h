/* A regular expression in a static variable, compiled when first used. Safe on any thread. */
#ifndef LOGS_RECORD_PATTERN_H
#define LOGS_RECORD_PATTERN_H
#include <glib.h>
#include <stdbool.h>

struct pattern {
    const char *text;
    GRegex *compiled;
};

/* For what the functions below do not do. It matches bytes, not characters. */
const GRegex *pattern_regex(struct pattern *pattern);

bool pattern_matches(struct pattern *pattern, const char *text);

/* A copy with every match replaced. The caller frees it. */
char *pattern_replace(struct pattern *pattern, const char *text, const char *replacement);

/* The match and then each group, empty where it took no part; NULL when there is no match. */
GStrv pattern_groups(struct pattern *pattern, const char *text);
#endif
