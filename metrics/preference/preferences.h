/* From one benchmark's votes to ratings, ranks and the judges' biases, as docs/preferences.md
 * describes. They do not depend on the order of the votes. A tally belongs to one thread. */
#ifndef METRICS_PREFERENCE_PREFERENCES_H
#define METRICS_PREFERENCE_PREFERENCES_H
#include "metrics/bootstrap/bootstrap.h"
#include "metrics/estimate.h"
#include "metrics/preference/vote.h"

/* The work grows with the cube of their number. */
enum { PREFERENCE_MAX_AGENTS = 1000 };

struct rated_agent {
    const char *agent;
    size_t wins, losses, ties;
    struct estimate rating;           /* unmeasured for an agent that the votes give none */
    double strength;                  /* those of the rated agents add up to 1; else NAN */
    size_t rank, rank_low, rank_high; /* as in struct rank; 0 without a rating */
};

struct preferences {
    size_t votes, tasks; /* that count; a vote without a task stands for one of its own */
    size_t first_wins, second_wins, ties;
    size_t set_apart; /* for the judge's error, or for having one agent on both sides */
    size_t swapped,
        steadfast; /* the votes asked in both orders, and those that kept their verdict */
    /* Between equal agents, the chance that the first answer wins, and that the longer one does. */
    struct estimate position_bias, length_bias;
    struct rated_agent *agents; /* by rank, then the unrated; ties by name */
    size_t agent_count;
};

struct tally;

/* Borrows the bootstrap. */
struct tally *tally_new(const struct bootstrap *bootstrap);
void tally_free(struct tally *tally);

/* Copies what it needs. Never read: benchmark, turn, judge, batch and time. */
void tally_add(struct tally *tally, const struct vote *vote);
/* Call it once, after the last vote. The tally owns what the result points to. */
struct preferences tally_finish(struct tally *tally);
#endif
