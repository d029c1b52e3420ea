/* What one command may change about its own output: the method and the runs looked at. */
#ifndef ANALYSIS_SCOPE_H
#define ANALYSIS_SCOPE_H
#include "daemon/store/runs.h"

struct scope {
    const json_t *method; /* keys of [method] that outrank the stored ones; may be NULL */
    struct run_filter filter;
};

static inline bool scope_is_set(const struct scope *scope)
{
    return json_object_size(scope->method) > 0 || run_filter_is_set(&scope->filter);
}
#endif
