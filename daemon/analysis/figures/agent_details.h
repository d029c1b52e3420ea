/* What an agent is made of, as its runs and `relix agent set` say. It owns nothing. */
#ifndef ANALYSIS_FIGURES_AGENT_DETAILS_H
#define ANALYSIS_FIGURES_AGENT_DETAILS_H
#include "daemon/base/json.h"

struct agent_details {
    /* Users may log any member, so the whole stays JSON, to be shown as it came. */
    const json_t *all;
    /* The members that relix acts on; each may be NULL. */
    const char *model, *provider, *scaffold, *released, *cutoff;
};

/* Borrows the object. */
struct agent_details agent_details_of(const json_t *all);

/* `relix simulate` marks its agents by their scaffold. */
bool agent_is_simulated(const struct agent_details *details);

/* The release date in years, such as 2025.37, or NAN. */
double agent_release_year(const struct agent_details *details);
#endif
