/* Results as Hugging Face Community Evals, which are lists in YAML. */
#ifndef PUBLISH_EXPORT_HF_H
#define PUBLISH_EXPORT_HF_H
#include "daemon/analysis/figures/index.h"

struct hf_options {
    const char *dataset;                /* its id on the Hub; NULL for the benchmark's name */
    const char *task_ids[METRIC_COUNT]; /* a metric with none keeps its name */
    bool percent;                       /* shares run from 0 to 100 */
    const char *title, *url;            /* of the tracker; without url there is no source */
};

/* Appends a list item for each measured metric of one of the index's results. */
void hf_append(GString *yaml, const struct index *index, const struct result *result,
               const struct hf_options *options);

/* AGENT/.eval_results/BENCHMARK.yaml, for the caller to free. */
char *hf_path(const struct result *result);
#endif
