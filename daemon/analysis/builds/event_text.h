/* The sentences of events. Each function fills in the title and the summary, in the arena. */
#ifndef ANALYSIS_BUILDS_EVENT_TEXT_H
#define ANALYSIS_BUILDS_EVENT_TEXT_H
#include "daemon/analysis/figures/builds.h"
#include "daemon/analysis/figures/result.h"

void event_word_new(struct event *event, const struct result *result, struct arena *arena);
/* The event has the build's moves. */
void event_word_build(struct event *event, const struct build *build, struct arena *arena);
/* The event has the moves from the earlier figures to the later. */
void event_word_figures(struct event *event, const struct result *earlier,
                        const struct result *later, struct arena *arena);
void event_word_retraction(struct event *event, const char *number, bool undone,
                           struct arena *arena);
/* What stands in place of an event whose runs were retracted. */
void event_word_withdrawn(struct event *event, struct arena *arena);

/* Adds what must be said wherever the result's figures are. */
void event_add_labels(struct event *event, const struct result *result, struct arena *arena);

/* "accuracy fell from 0.810 to 0.440 (-0.370, 95% interval ...) on 100 tasks". */
const char *metric_move_text(const struct metric_move *move, struct arena *arena);
#endif
