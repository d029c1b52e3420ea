/* The signs that an agent was trained on a benchmark's tasks. None of them enters the index. */
#ifndef ANALYSIS_FIGURES_EXPOSURE_H
#define ANALYSIS_FIGURES_EXPOSURE_H
#include "daemon/base/arena.h"
#include "metrics/exposure/by_date.h"

struct exposure {
    const char *agent;
    struct date_exposure by_date;
    struct estimate by_context; /* the CoDeC score */
    const char *model;          /* that was asked for its log-probabilities; may be NULL */
};

/* Of the agents on a benchmark that have any such figure. */
struct exposures {
    struct exposure *items;
    size_t count;
};

/* NULL when the agent has none. */
const struct exposure *exposures_find(struct exposures exposures, const char *agent);

static inline bool exposure_has_dates(const struct exposure *exposure)
{
    return exposure->by_date.all.before.runs + exposure->by_date.all.after.runs > 0;
}

/* Whether the dates point to exposure, once difficulty is allowed for as far as it can be. */
bool exposure_is_suggested_by_date(const struct exposure *exposure);

/* One measured figure, as a table shows it. */
struct exposure_row {
    const char *title;
    const struct estimate *estimate;
    const char *basis; /* what it rests on, or "" */
    bool is_difference;
};
/* Ended by one with no title. */
const struct exposure_row *exposure_rows(const struct exposure *exposure, struct arena *arena);

/* What the figures say, as sentences ended by NULL. */
const char *const *exposure_notes(const struct exposure *exposure, struct arena *arena);
#endif
