/* All that is published of one benchmark, computed from its samples. It does no I/O. */
#ifndef ANALYSIS_COMPUTE_STANDINGS_H
#define ANALYSIS_COMPUTE_STANDINGS_H
#include "daemon/analysis/samples/benchmark_samples.h"
#include "metrics/compare/profile.h"
#include "metrics/compare/rank.h"

/* How many of the best-placed agents have all their pairs published. */
enum { STANDINGS_COMPARED = 20 };

struct standing {
    char *key;                 /* equal for two standings only if their documents are */
    json_t *summary;           /* set it beforehand to have an earlier assessment stand */
    char *detail, *task_stats; /* JSON text; NULL when summary was set beforehand */
    struct profile *profile;
};

struct standings {
    const struct benchmark_samples *loaded;
    struct standing *agents; /* as in the benchmark's samples */
    struct ranking *ranking;
    json_t *overview;  /* {benchmark, results}: its part of index.json */
    char *comparisons; /* JSON text, as snapshot_comparisons() */
};

/* Borrows the benchmark's samples. Only the keys are filled in. */
struct standings *standings_new(const struct benchmark_samples *loaded);
/* Is told of each new assessment as soon as it is made, on any thread but never on two at once. */
typedef bool standing_made(size_t place, void *context, struct error *err);
/* Fails only if `made` does, which may be NULL. */
bool standings_compute(struct standings *standings, standing_made *made, void *context,
                       struct error *err);
void standings_free(struct standings *standings);
#endif
