/* Results of index.json as Hugging Face Community Evals, which are lists in YAML. */
#ifndef PUBLISH_EXPORT_HF_H
#define PUBLISH_EXPORT_HF_H
#include <glib.h>

#include "daemon/base/json.h"

struct hf_options {
    const char *dataset;     /* its id on the Hub; NULL for the benchmark's name */
    const json_t *task_ids;  /* metric to task id; a metric that is not in it keeps its name */
    bool percent;            /* shares run from 0 to 100 */
    const char *title, *url; /* of the tracker; without url there is no source */
};

/* Appends a list item for each measured metric of one of the index's results. */
void hf_append(GString *yaml, const json_t *index, const json_t *result,
               const struct hf_options *options);

/* AGENT/.eval_results/BENCHMARK.yaml, for the caller to free. */
char *hf_path(const json_t *result);
#endif
