/* Asks a model for the log-probabilities of each text, alone and after others of its set. */
#ifndef ANALYSIS_EXPOSURE_ECHOES_H
#define ANALYSIS_EXPOSURE_ECHOES_H
#include "daemon/logs/record/kinds/logprob_record.h"
#include "daemon/model/model.h"

struct echo_plan {
    struct model *model;
    GArray *texts; /* of struct named_text, which are shuffled and cut down to those asked about */
    size_t most_texts, concurrency;
    /* One of the first two is called for each text, in an order that its name decides. */
    void (*on_measured)(const struct text_logprobs *text, void *context);
    void (*on_failed)(const char *task, const char *cause, void *context);
    void (*on_progress)(size_t done, size_t total, void *context);
    void *context;
};

/* Fails when the endpoint is of no use, as when many calls fail in a row. */
bool echoes_measure(const struct echo_plan *plan, struct error *err) MUST_CHECK;
#endif
