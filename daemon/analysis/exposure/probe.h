/* Gets the log-probabilities of exposure by context, from a file or from a model, and stores them.
 * The latest set that is stored for an agent and a benchmark is the one that counts. */
#ifndef ANALYSIS_EXPOSURE_PROBE_H
#define ANALYSIS_EXPOSURE_PROBE_H
#include "daemon/model/model.h"
#include "daemon/store/intake.h"

struct probe_request {
    const char *benchmark, *agent;
    const char *path;
    const struct read_options
        *options; /* for text_kind with a model, and for logprob_kind without */

    struct model *model; /* one that echoes */
    const char *model_name;
    size_t most_texts, concurrency;
    void (*on_progress)(size_t done, size_t total, void *context);
    void *context;
};

/* Returns the receipt, for the caller to free. A text that the model failed on is a reject. */
struct receipt *probe_store(PGconn *db, const struct probe_request *request, struct error *err);
#endif
