/* The records of exposure by context: a text to ask a model about, or the log-probabilities that
 * were logged for one. docs/exposure.md describes both. */
#ifndef LOGS_RECORD_LOGPROB_RECORD_H
#define LOGS_RECORD_LOGPROB_RECORD_H
#include "daemon/logs/record/record_kind.h"
#include "metrics/exposure/by_context.h"

struct named_text {
    const char *task, *text;
};
extern const struct record_kind text_kind;

/* It gives a struct text_logprobs, whose numbers are NAN for a text that is too short. */
extern const struct record_kind logprob_kind;

/* Fills in the two means. `alone` is a mean or a list with a number for each token, and
 * `in_context` is the same for one draw, or a list of draws. */
bool logprobs_average(const json_t *alone, const json_t *in_context, struct spelling spelling,
                      struct text_logprobs *out, struct error *err) MUST_CHECK;
#endif
