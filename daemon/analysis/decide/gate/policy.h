/* All that a gate asks of an agent: a [policy NAME] of the config file, and flags on top. */
#ifndef DECIDE_POLICY_H
#define DECIDE_POLICY_H
#include <glib.h>

#include "daemon/analysis/decide/gate/requirement.h"
#include "daemon/base/json.h"

/* As typed. Lists end with NULL; text is NULL when it was not given. */
struct policy_flags {
    const char *name;
    const char *const *require, *const *metrics;
    const char *no_worse_than, *margin, *looks;
};

/* It borrows its text from the config and the flags. */
struct policy {
    const char *name, *description; /* may be NULL */
    GArray *requirements;           /* of struct requirement */
    const char *other;              /* the agent to be no worse than, or NULL */
    GArray *compared;               /* of struct requirement, without their bars */
    /* No metric was named, so the agent must not be surely worse on accuracy or severe_rate either.
     */
    bool guards_basics;
    double margin;
    size_t looks; /* how many times the gate may be asked as runs arrive */
};

/* Flags add to a named policy but replace nothing in it, so that its name always means its checks.
 * A policy without any check is refused. */
struct policy *policy_new(const json_t *config, const struct policy_flags *flags,
                          struct error *err);
void policy_free(struct policy *policy);
#endif
