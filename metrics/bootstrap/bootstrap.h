/* The random draws behind one benchmark's intervals. They depend on the seed, the benchmark's name
 * and each task's name alone, so sharing one bootstrap among a benchmark's agents saves time and
 * changes no result. It is immutable, so any number of threads may use it at once. */
#ifndef METRICS_BOOTSTRAP_BOOTSTRAP_H
#define METRICS_BOOTSTRAP_BOOTSTRAP_H
#include "metrics/method.h"

struct bootstrap;

/* Borrows nothing. Use it only with methods that have this one's seed and replicates. */
struct bootstrap *bootstrap_new(const char *benchmark, const struct method *method);
/* For a question that may be asked `looks` times as runs arrive. Each end of its intervals misses
 * `looks` times less often, so that all the looks together err no more often than one does. It
 * takes more replicates than the method's where the ends need them. */
enum { BOOTSTRAP_MAX_LOOKS = 100 };
struct bootstrap *bootstrap_for_looks(const char *benchmark, const struct method *method,
                                      size_t looks);
void bootstrap_free(struct bootstrap *bootstrap);
#endif
