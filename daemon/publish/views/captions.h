/* What pages say of a result or a benchmark beside its figures. */
#ifndef PUBLISH_VIEWS_CAPTIONS_H
#define PUBLISH_VIEWS_CAPTIONS_H
#include "daemon/analysis/figures/index.h"

/* {agent, benchmark, simulated, has_index, partial, rank: {value, group_size, range}, unranked,
 *  why_unranked (the same, linked), tasks, runs, adjustments} */
json_t *result_caption(const struct result *result);
/* {name, adjustments, resources, resources_pinned, excluded_tasks} */
json_t *benchmark_caption(const struct benchmark *benchmark);
/* The same for each of the index's benchmarks. */
json_t *benchmark_captions(const struct index *index);
/* [{key, value, members}] of an agent's details, the best known first. */
json_t *composition_of(const struct agent_details *details);
#endif
