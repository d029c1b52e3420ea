/* The site's pages, each with the data files that belong beside it. */
#ifndef PUBLISH_PAGES_H
#define PUBLISH_PAGES_H
#include "daemon/analysis/snapshot/snapshot.h"
#include "daemon/publish/renderer.h"

/* What a benchmark's pages are made from. They show nothing of other benchmarks, so that they
 * stand while those change. */
struct benchmark {
    const char *name;
    char *slug;
    json_t *entry;   /* of `benchmarks` in index.json */
    json_t *results; /* in display order */
    json_t *comparisons, *history;
};

/* The three documents of snapshot.h on one result. */
struct card_data {
    json_t *detail, *tasks, *evidence;
};

/* index.html, the method and data pages, and a page for each agent across benchmarks.
 * `results` maps each benchmark's name to its results. */
bool pages_write_front(const struct renderer *renderer, json_t *index, const json_t *results,
                       struct error *err) MUST_CHECK;
bool pages_write_method(const struct renderer *renderer, json_t *index,
                        struct error *err) MUST_CHECK;

/* `slices` holds each result's list from slices_of_tags(), in the same order. */
bool pages_write_benchmark(const struct renderer *renderer, const struct benchmark *benchmark,
                           const json_t *slices, struct error *err) MUST_CHECK;
/* The card, its JSON and CSV, and the badge. */
bool pages_write_result(const struct renderer *renderer, const struct benchmark *benchmark,
                        json_t *result, const struct card_data *card, struct error *err) MUST_CHECK;
bool pages_write_pair(const struct renderer *renderer, const struct benchmark *benchmark,
                      json_t *pair, struct error *err) MUST_CHECK;

/* Borrowed; NULL when the benchmark has no such agent. */
json_t *benchmark_result(const struct benchmark *benchmark, const char *agent);
/* Whether any of the results is simulated. */
bool any_simulated(const json_t *results);
/* A new [{key, value}] of an agent's details, the best known first. */
json_t *composition_of(const json_t *details);
#endif
