/* CoDeC (Zawalski et al., arXiv:2510.27055). Another text of the same set helps a model to predict
 * a text that is new to it, and disturbs one that it has learnt. The constants are those of the
 * paper and of its authors' notebook. Re-entrant. */
#ifndef METRICS_EXPOSURE_BY_CONTEXT_H
#define METRICS_EXPOSURE_BY_CONTEXT_H
#include "metrics/bootstrap/bootstrap.h"
#include "metrics/estimate.h"

enum {
    CONTEXT_DRAWS = 5,
    CONTEXT_SKIPPED_TOKENS = 10,
    CONTEXT_MOST_TEXTS = 1000,
    CONTEXT_MOST_CHARACTERS = 2048,
};
#define CONTEXT_SEPARATOR "\n\n"

/* The mean log-probability of a text's tokens, alone and after another text. */
struct text_logprobs {
    const char *task;
    double alone, in_context;
};

/* The mean over a text's `own` tokens, which end the list, without the first ten and the last. The
 * very first token of a prompt has no log-probability, and is in neither count. NAN when no token
 * is left. */
double context_mean(const double *logprobs, size_t count, size_t own);

/* The share of the texts that the context makes less likely. */
struct estimate context_score(const struct text_logprobs *texts, size_t count,
                              struct bootstrap *bootstrap);

/* In the paper, unseen sets score up to about 0.6, and over 0.8 is a warning. */
enum context_reading { CONTEXT_UNCLEAR, CONTEXT_LOW, CONTEXT_HIGH };
extern const char *const context_reading_names[];
enum context_reading context_read(const struct estimate *score);
#endif
