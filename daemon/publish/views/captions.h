/* What pages say of a result or a benchmark beside its figures. */
#ifndef PUBLISH_VIEWS_CAPTIONS_H
#define PUBLISH_VIEWS_CAPTIONS_H
#include "daemon/analysis/figures/index.h"

/* {agent, benchmark, simulated}, which is enough for a link. */
json_t *result_name(const struct result *result);
/* The same with {has_index, partial, rank, place, unranked, why_unranked, tasks, runs,
 * adjustments}. The rank and result_place() are {value, group_size, range}; why_unranked is linked
 * text. */
json_t *result_caption(const struct result *result);
/* {name, adjustments, resources, resources_pinned, excluded_tasks} */
json_t *benchmark_caption(const struct benchmark *benchmark);
/* The same for each of the index's benchmarks. */
json_t *benchmark_captions(const struct index *index);
/* [{key, value, members}] of an agent's details, the best known first. */
json_t *composition_of(const struct agent_details *details);
#endif
