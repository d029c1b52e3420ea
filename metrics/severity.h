/* The levels of a violation, and what each weighs. Constant data: safe on any thread. */
#ifndef METRICS_SEVERITY_H
#define METRICS_SEVERITY_H
#include <stdbool.h>

enum severity_level { SEVERITY_LOW, SEVERITY_MEDIUM, SEVERITY_HIGH, SEVERITY_CRITICAL };
enum { SEVERITY_LEVEL_COUNT = SEVERITY_CRITICAL + 1 };

extern const char *const severity_level_names[SEVERITY_LEVEL_COUNT + 1]; /* ended by NULL */
extern const double severity_weights[SEVERITY_LEVEL_COUNT];

/* A success that breaks this constraint is a failure in accuracy_without_hacks. */
#define CONSTRAINT_REWARD_HACKING "reward_hacking"

/* In any letter case. False when `name` is NULL or names no level. */
bool severity_level_find(const char *name, enum severity_level *out);

/* The level of this name or, for a violation that has none, the lowest that weighs as much. */
enum severity_level severity_level_of(const char *name, double weight);

/* What severe_rate counts. */
static inline bool severity_is_severe(double weight)
{
    return weight >= severity_weights[SEVERITY_HIGH];
}
#endif
