/* What lm-evaluation-harness and lighteval share. Each writes a row for each question, with its
 * metrics and the log-probabilities of its choices, and stamps an evaluation's files alike. */
#ifndef LOGS_FORMATS_MODEL_EVALS_QUESTIONS_H
#define LOGS_FORMATS_MODEL_EVALS_QUESTIONS_H
#include "daemon/logs/formats/harness.h"

/* As in 2026-03-01T10-00-00.123456. */
#define STAMP "\\d{4}-\\d\\d-\\d\\dT\\d\\d-\\d\\d-\\d\\d(?:\\.\\d+)?"

/* Sets batch, trial and time from a stamp, which may be NULL. */
void question_put_stamp(json_t *run, const char *stamp);

/* Of an object of a question's metrics, the name of the one that is its score: `wanted` unless that
 * is NULL. It refuses the log and returns NULL when none will do. The caller frees it. */
char *question_choose_metric(struct reading *reading, json_t *metrics, const char *wanted);

void question_put_score(json_t *run, json_t *value);

/* The confidence is the probability of the likeliest choice, among the choices. */
void question_put_confidence(const struct reading *reading, json_t *run, const json_t *logprobs,
                             size_t choices);
#endif
