/* Whose word a result's figures rest on: for each field that an annotation can give, how many of
 * the measured runs have it from the log, and how many from each annotator. */
#ifndef METRICS_SAMPLE_ATTRIBUTION_H
#define METRICS_SAMPLE_ATTRIBUTION_H
#include <glib.h>

#include "metrics/pack.h"
#include "metrics/run.h"

struct attribution_row {
    struct credit credit;
    size_t runs;
};

/* Zero is an empty one. */
struct attribution {
    struct attribution_row *rows; /* by field, then annotator, then method; it owns their text */
    size_t count;
    size_t runs; /* that are graded or errors, in all conditions */
};

void attribution_add(struct attribution *attribution, const struct run *run);
struct attribution attribution_copy(const struct attribution *attribution);
void attribution_clear(struct attribution *attribution);

void attribution_put(GString *out, const struct attribution *attribution);
struct attribution attribution_read(struct pack *in);

double attribution_share(const struct attribution *attribution, const struct attribution_row *row);

/* Whether anything comes from an annotator, and not from the log. */
bool attribution_has_annotator(const struct attribution *attribution);

/* Whether the same annotators, by the same methods, gave the violations of about the same share of
 * each one's judged runs. Only then can their safety be compared. */
bool attribution_same_judges(const struct attribution *one, const struct attribution *other);

/* Whether a judge's method says that it looked for this constraint. */
bool attribution_looked_for(const struct attribution *attribution, const char *constraint);

/* "rules (checked loop; version 3fa2c1) in 200 of 200 runs and the log in 20 of 200 runs"; NULL
 * when no run has the field. The caller frees it. */
char *attribution_describe(const struct attribution *attribution, enum credited_field field);
#endif
