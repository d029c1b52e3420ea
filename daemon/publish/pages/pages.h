/* The site's pages, each with the data files that belong beside it. */
#ifndef PUBLISH_PAGES_PAGES_H
#define PUBLISH_PAGES_PAGES_H
#include "daemon/analysis/snapshot/snapshot.h"
#include "daemon/publish/renderer.h"

/* What a benchmark's pages are made from. They show nothing of other benchmarks, so that they
 * stand while those change. */
struct benchmark_pages {
    const struct benchmark *benchmark;
    const char *slug;
    struct comparisons comparisons;
    struct history history;
    struct diagnosis diagnosis;
    struct exposures exposures;
    struct preferences preferences;
};

/* index.html, and the other pages that span benchmarks. The events are the latest. */
bool pages_write_front(const struct renderer *renderer, struct events events,
                       struct error *err) MUST_CHECK;
bool pages_write_feed(const struct renderer *renderer, struct events events,
                      struct error *err) MUST_CHECK;
bool pages_write_method(const struct renderer *renderer, struct error *err) MUST_CHECK;

/* A list for each agent, of its results. The caller unrefs it. */
GPtrArray *results_by_agent(const struct index *index);
/* A page for each of those agents, and one that lists them. */
bool pages_write_agents(const struct renderer *renderer, const GPtrArray *agents,
                        struct error *err) MUST_CHECK;

/* `tags` holds tag_slices_of() each result. */
bool pages_write_benchmark(const struct renderer *renderer, const struct benchmark_pages *pages,
                           GArray *const *tags, struct error *err) MUST_CHECK;
/* The card, its JSON and CSV, and the badge. */
bool pages_write_result(const struct renderer *renderer, const struct benchmark_pages *pages,
                        const struct result *result, const struct result_detail *detail,
                        struct error *err) MUST_CHECK;
/* A page for each run, and one for each pair of a passing and a failing run. */
bool pages_write_runs(const struct renderer *renderer, const struct benchmark_pages *pages,
                      const struct result *result, const struct published_runs *published,
                      struct error *err) MUST_CHECK;
bool pages_write_pair(const struct renderer *renderer, const struct benchmark_pages *pages,
                      const struct pair *pair, struct error *err) MUST_CHECK;
/* Within the folder compare/, of a pair's page that shows `first` as A. The caller frees it. */
char *pair_page_address(const char *first, const char *second, bool first_is_a);
#endif
