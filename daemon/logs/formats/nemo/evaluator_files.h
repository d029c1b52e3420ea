/* What the files around a NeMo Evaluator's results.jsonl say about it. */
#ifndef LOGS_FORMATS_NEMO_EVALUATOR_FILES_H
#define LOGS_FORMATS_NEMO_EVALUATOR_FILES_H
#include "daemon/logs/formats/harness.h"

/* The bundle that names the results in a directory, given relative to the source's; or NULL. */
json_t *evaluator_bundle(struct reading *reading, const char *directory);

struct headline evaluator_headline(struct reading *reading);

/* For merged results, a new object from the key of each result of a shard to that shard's run_id.
 */
json_t *evaluator_shard_run_ids(struct reading *reading);

/* The same for a result and its copy. The caller frees it. */
char *evaluator_result_key(const json_t *result);

/* Adds the solver and generation settings of full_config.yaml, which the bundle lacks. */
void evaluator_put_solver(struct reading *reading, json_t *agent, const char *benchmark);
#endif
