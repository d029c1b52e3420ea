/* The Bradley-Terry model by maximum likelihood: the odds that one agent beats another are the
 * ratio of their strengths. Re-entrant. For metrics/preference alone. */
#ifndef METRICS_PREFERENCE_BRADLEY_TERRY_H
#define METRICS_PREFERENCE_BRADLEY_TERRY_H
#include "metrics/bootstrap/bootstrap.h"

/* What a judge may favour beside the better agent. Each multiplies the odds by a factor. */
enum bias { BIAS_POSITION, BIAS_LENGTH, BIAS_COUNT };

struct game {
    uint64_t unit; /* the seed of its weights */
    uint16_t first, second;
    int8_t longer; /* 1 if the first answer is, -1 if the second is, else 0 */
    float score;   /* of the first agent: 0, 0.5 or 1 */
};

/* Every agent must lead to every other by a chain of wins and ties, or no strengths fit best. */
struct games {
    const struct game *items; /* those of one unit together */
    size_t count;
    const char *const *agents;
    size_t agent_count;
    bool fits_biases;
};

struct fit {
    /* A series (draws.h) of `length` for each agent's log strength, whose mean is 0, and then for
     * the log of each bias's factor. The caller frees it. */
    double *series;
    size_t length;
    /* The games can tell the bias from the strengths, and from the other bias. */
    bool tells_bias[BIAS_COUNT];
};

struct fit bradley_terry_fit(const struct games *games, const struct bootstrap *bootstrap);
#endif
