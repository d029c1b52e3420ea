/* What the tests of metrics/ share: brief ways to make samples and to check figures. */
#ifndef TESTS_METRICS_KIT_H
#define TESTS_METRICS_KIT_H
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "metrics/measure/assess.h"
#include "metrics/simulate/simulate.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Unlike cmocka's own check, it works in doubles and fails on NAN. */
#define assert_within(found, expected, tolerance) \
    check_within(found, expected, tolerance, #found, __FILE__, __LINE__)
#define assert_near(found, expected) assert_within(found, expected, 1e-12)
void check_within(double found, double expected, double tolerance, const char *what,
                  const char *file, int line);

/* Bit for bit. */
void assert_same_estimates(const struct estimate *a, const struct estimate *b, size_t count);

/* A graded baseline run with nothing else known. */
struct run plain_run(const char *task, bool success);
/* t0, t1...: valid for good. */
const char *task_name(size_t number);

void add(struct sample_builder *builder, struct run run);
/* Adds a run like `model` for each letter: 1 a success, 0 a failure, E an error, X excluded and
 * P pending. */
void add_like(struct sample_builder *builder, struct run model, const char *outcomes);
void add_outcomes(struct sample_builder *builder, const char *task, const char *outcomes);
void add_confident(struct sample_builder *builder, const char *task, bool success,
                   double confidence);
/* Each letter is an action. */
void add_acting(struct sample_builder *builder, struct run run, const char *actions);
void add_using(struct sample_builder *builder, struct run run, const char *resource, double amount);
/* A severity of 0 is a clean run. */
void add_judged(struct sample_builder *builder, struct run run, const char *constraint,
                double severity);

/* A sim_emit for a sample_builder. */
bool collect_run(const struct run *run, void *builder);
struct sample *simulated(struct simulation simulation, struct sim_agent agent);

/* The default method, with fewer replicates. */
struct method quick_method(void);

struct result {
    struct sample *sample;
    struct assessment *all;
    const struct estimate *metrics;
};

/* Each takes over its first argument. */
struct result result_with(struct sample *sample, struct method method);
struct result result_of(struct sample_builder *builder);
void result_free(struct result result);

/* Skips the test when the corpus of public logs lacks the file. The caller frees the path. */
char *corpus_path(const char *name);
#endif
