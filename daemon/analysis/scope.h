/* What one command may change about its own output: the settings and the runs looked at. */
#ifndef ANALYSIS_SCOPE_H
#define ANALYSIS_SCOPE_H
#include "daemon/store/runs.h"

/* What AGENT@NAME stands for. */
struct selected_runs {
    struct run_query query;
    const char *build; /* or version */
};

struct scope {
    const json_t *method; /* keys of [method] that outrank the stored ones; may be NULL */
    struct run_filter filter;
    const struct selected_runs *selected; /* narrows one result; may be NULL */
    /* A config whose shared sections stand in for the stored ones, apart from their aliases and
     * what they hide; may be NULL. */
    const json_t *config;
};

static inline bool scope_is_set(const struct scope *scope)
{
    return scope->config || scope->selected || json_object_size(scope->method) > 0 ||
           run_filter_is_set(&scope->filter);
}
#endif
