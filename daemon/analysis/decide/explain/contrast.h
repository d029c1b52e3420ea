/* What sets a task's passing runs apart from its failing ones, by their actions. No I/O. */
#ifndef DECIDE_CONTRAST_H
#define DECIDE_CONTRAST_H
#include <glib.h>
#include <stdbool.h>

#define CHANCE_LEVEL 0.05

/* Names are interned: equal names are equal pointers. */
struct step {
    const char *action;
    bool failed;
};

struct trace {
    bool passed;
    struct step *steps;
    size_t length;
    const struct run_note *run; /* whose it is; nothing here looks into it */
};

/* NULL past the trace's end. */
static inline const char *trace_action(const struct trace *trace, size_t place)
{
    return place < trace->length ? trace->steps[place].action : NULL;
}

/* Something that a run does at least once: call an action, or get an error from it. An error
 * that goes with success is never reported, as it would point nowhere. */
struct sign {
    const char *action;
    bool is_error;
    size_t passing, failing; /* runs that show it */
    double gap;              /* share of failing runs that show it, minus that of passing runs */
    bool beyond_chance;      /* Fisher's exact test at 5%, shared among the signs that vary */
};

struct contrast {
    size_t passing, failing;
    GArray *varying; /* of struct sign: all that some runs show and some do not */
    /* Of those, widest gap first, the ones with a gap over one half, or beyond chance. */
    GArray *signs;
    /* The passing and the failing run that agree throughout, or else longest, and on how many
     * steps. The runs are NULL unless both kinds exist. */
    const struct trace *closest_passing, *closest_failing;
    size_t shared_steps;
};

/* Borrows the traces, and sorts the array of them. Release the result with contrast_clear(). */
struct contrast contrast_make(GPtrArray *traces);
void contrast_clear(struct contrast *contrast);
#endif
