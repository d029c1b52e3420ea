/* Writes the public JSON documents. Each function returns a new reference. */
#ifndef PUBLISH_DATA_DOCUMENTS_H
#define PUBLISH_DATA_DOCUMENTS_H
#include "daemon/analysis/snapshot/snapshot.h"

enum { DOCUMENT_SCHEMA_VERSION = 1 };

/* index.json, as schema/index.schema.json describes it. It is text, for the caller to free, as a
 * tree of all results would take much more memory. */
GString *text_of_index(const struct index *index);
/* The same, for a command to print. */
json_t *document_of_index(const struct index *index);
/* A card's JSON file. */
json_t *document_of_card(const struct index *index, const struct result *result,
                         const struct result_detail *detail);
/* A benchmark's comparisons.json and history.json. */
json_t *document_of_comparisons(const struct benchmark *benchmark,
                                const struct comparisons *comparisons);
json_t *document_of_audit(const struct benchmark *benchmark, const struct diagnosis *diagnosis);
json_t *document_of_history(const struct benchmark *benchmark, const struct history *history);

/* Parts that several documents share. */

/* A member of `results` or `overall`. */
json_t *describe_result(const struct result *result);
/* The members that a result's own runs give, from `tasks` to `unmeasured`. */
json_t *describe_assessed(const struct result *result);
/* {NAME: ESTIMATE}, of those that are measured. */
json_t *describe_measured(const struct estimate metrics[METRIC_COUNT]);
json_t *describe_sources(const struct run_overview *overview);
/* What holds for all figures: {method, filters?, incomplete?}. */
json_t *describe_head(const struct index *index);
/* NULL when there is none. */
json_t *describe_untimed_benchmarks(const struct index *index);
#endif
