/* One judge's choice between two agents' answers. It owns nothing, as a run does. */
#ifndef METRICS_PREFERENCE_VOTE_H
#define METRICS_PREFERENCE_VOTE_H
#include <stdint.h>

enum winner { WINNER_NONE, WINNER_FIRST, WINNER_SECOND, WINNER_TIE, WINNER_ERROR };

struct vote {
    const char *benchmark;
    const char *first, *second; /* the agents, in the order in which the judge saw their answers */
    enum winner winner;
    /* Where the judge was asked again with the answers swapped. First is still the agent `first`.
     */
    enum winner swapped_winner;
    double first_length, second_length; /* of the answers, in any one unit; or NAN */

    const char *task, *turn, *id, *judge, *batch; /* each may be NULL */
    int64_t time;                                 /* as a run's finished_at */
};
#endif
