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
};

/* index.html, the method and data pages, and a page for each agent across benchmarks. */
bool pages_write_front(const struct renderer *renderer, struct error *err) MUST_CHECK;
bool pages_write_method(const struct renderer *renderer, struct error *err) MUST_CHECK;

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
#endif
