/* What commands and pages call the parts of a run. Safe on any thread. */
#ifndef ANALYSIS_RUN_WORDS_H
#define ANALYSIS_RUN_WORDS_H
#include <glib.h>

#include "metrics/run.h"

/* passed, failed, error, excluded or pending */
static inline const char *outcome_word(enum run_status status, bool success)
{
    return success ? "passed" : status == RUN_GRADED ? "failed" : run_status_names[status];
}

/* KIND, for a resource injected_KIND that counts something the proxy injected; otherwise NULL. */
static inline const char *injected_kind(const struct resource *resource)
{
    static const char prefix[] = "injected_";
    return resource->amount > 0 && g_str_has_prefix(resource->name, prefix)
               ? resource->name + sizeof prefix - 1
               : NULL;
}
#endif
