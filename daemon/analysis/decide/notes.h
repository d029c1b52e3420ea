/* Notes are the sentences to show with an answer: a GPtrArray that owns its text. */
#ifndef DECIDE_NOTES_H
#define DECIDE_NOTES_H
#include "daemon/analysis/decide/decision_input.h"

/* Adds a sentence, unless it is there already. */
void note(GPtrArray *notes, const char *format, ...) PRINTF_LIKE(2);

/* Whether the index or a dimension lacks a part that the method gives weight, when it is made of
 * these components. */
bool composite_lacks_part(const struct method *method, const struct metric_set *components,
                          enum metric metric);

/* Notes what a partial metric is made of, and where an interval is known to be too narrow. */
void note_limits(GPtrArray *notes, const struct method *method, const struct metric_set *components,
                 enum metric metric, size_t tasks);

/* For a metric of safety, notes who judged each subject, unless that was its log alone. For one of
 * capability, notes a judge that people's labels show to be biased, or else who those people are.
 */
void note_judges(GPtrArray *notes, const struct decision_input *input, enum metric metric);

/* Notes the tasks and components that a comparison had to leave out. */
void note_left_out(GPtrArray *notes, const struct subject *a, const struct subject *b,
                   const struct comparison *comparison);

/* Notes what the command's filter and flags changed. Every answer's notes end with this. */
void note_scope(GPtrArray *notes, const struct decision_input *input);
#endif
