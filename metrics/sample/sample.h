/* The runs of one result (one agent on one benchmark), reduced to what the metrics need.
 * A sample depends on the runs alone: not on their order, and not on any method setting, so its
 * bytes stay good until the runs change. A builder belongs to one thread at a time; a sample is
 * immutable, and any number of threads may read it. */
#ifndef METRICS_SAMPLE_SAMPLE_H
#define METRICS_SAMPLE_SAMPLE_H
#include <glib.h>
#include <stddef.h>

#include "metrics/run.h"
#include "metrics/sample/attribution.h"

/* The tag values, variants and constraints with the most runs are kept. The rest are counted. */
enum { SAMPLE_MAX_TAG_VALUES = 48, SAMPLE_MAX_VARIANTS = 24, SAMPLE_MAX_CONSTRAINTS = 100 };

struct sample_builder;
struct sample;

struct sample_builder *sample_builder_new(void);
void sample_builder_free(struct sample_builder *builder);

/* Copies what it needs. Give each run once, in its current version. Never read: agent, benchmark,
 * agent_details, id, trial, reason, an action's `failed` and a violation's evidence. Of `rubric`,
 * only whether it is NULL matters, and its build matters only with a labelling. */
void sample_builder_add(struct sample_builder *builder, const struct run *run);

/* Compares the trajectories, which is the costly step, and frees the builder. */
struct sample *sample_builder_finish(struct sample_builder *builder);
void sample_free(struct sample *sample);

/* Portable, versioned and checksummed; equal for equal runs. The caller unrefs it. */
GBytes *sample_encode(const struct sample *sample);
/* NULL when the bytes are damaged or of another version: build the sample from its runs again. */
struct sample *sample_decode(const void *bytes, size_t size);

/* Owned by the sample. */
const struct attribution *sample_attribution(const struct sample *sample);

/* The resources that its counted baseline runs record: sorted, ended by NULL, owned by it. */
const char *const *sample_resources(const struct sample *sample);

/* Of `worst` and the task's graded baseline scores, the one farthest from the optimum. Start with
 * NAN and pass it through each agent's sample. */
double sample_worst_score(const struct sample *sample, const char *task, double optimum,
                          double worst);

#endif
