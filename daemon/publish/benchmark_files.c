#include "daemon/publish/benchmark_files.h"

#include <pthread.h>

#include "daemon/base/digest.h"
#include "daemon/base/parallel.h"
#include "daemon/publish/pages/feed.h"
#include "daemon/publish/pages/slices.h"
#include "daemon/publish/slug.h"

struct edition {
    const struct press *press;
    struct benchmark benchmark;
    pthread_mutex_t mutex; /* gives the next two to one thread at a time */
    struct snapshot *snapshot;
    json_t *slices;
};

static bool load_card_data(struct edition *edition, const char *agent, struct card_data *card,
                           struct error *err)
{
    const char *name = edition->benchmark.name;
    pthread_mutex_lock(&edition->mutex);
    bool ok = (card->detail = snapshot_detail(edition->snapshot, name, agent, err)) &&
              (card->tasks = snapshot_task_stats(edition->snapshot, name, agent, err)) &&
              (card->evidence = snapshot_evidence(edition->snapshot, name, agent, err));
    pthread_mutex_unlock(&edition->mutex);
    return ok;
}

static bool write_result(struct edition *edition, size_t place, struct error *err)
{
    json_t *result = json_array_get(edition->benchmark.results, place);
    struct card_data card = {0};
    bool ok = load_card_data(edition, json_text_at(result, "agent"), &card, err) &&
              pages_write_result(edition->press, &edition->benchmark, result, &card, err);
    json_t *slices = slices_of_tags(result, card.detail);
    pthread_mutex_lock(&edition->mutex);
    json_array_set_new(edition->slices, place, slices);
    pthread_mutex_unlock(&edition->mutex);
    json_decref(card.detail);
    json_decref(card.tasks);
    json_decref(card.evidence);
    return ok;
}

static json_t *pairs_of(const struct edition *edition)
{
    return json_object_get(edition->benchmark.comparisons, "pairs");
}

/* The results come first, then the pairs. */
static bool write_one(size_t index, size_t worker, void *context, struct error *err)
{
    (void)worker;
    struct edition *edition = context;
    size_t results = json_array_size(edition->benchmark.results);
    if (index < results)
        return write_result(edition, index, err);
    return pages_write_pair(edition->press, &edition->benchmark,
                            json_array_get(pairs_of(edition), index - results), err);
}

static bool write_all(struct edition *edition, json_t *events, struct error *err)
{
    struct benchmark *benchmark = &edition->benchmark;
    size_t results = json_array_size(benchmark->results);
    for (size_t i = 0; i < results; i++)
        json_array_append(edition->slices, json_null());
    benchmark->comparisons = snapshot_comparisons(edition->snapshot, benchmark->name, err);
    if (!benchmark->comparisons)
        return false;
    benchmark->history = snapshot_history(edition->snapshot, benchmark->name, err);
    if (!benchmark->history)
        return false;
    feed_gather(benchmark, events);
    return parallel_for(results + json_array_size(pairs_of(edition)), write_one, edition, err) &&
           pages_write_benchmark(edition->press, benchmark, edition->slices, err);
}

/* Of all that the benchmark's pages show; NULL when that cannot be told. */
static char *version_of(const struct edition *edition)
{
    const char *figures = snapshot_benchmark_version(edition->snapshot, edition->benchmark.name);
    if (!figures)
        return NULL;
    json_auto_t *inputs =
        json_pack("[s O O]", figures, edition->press->site, edition->benchmark.entry);
    size_t i;
    json_t *result;
    json_array_foreach (edition->benchmark.results, i, result)
        json_array_append(inputs, json_object_get(result, "details"));
    return digest_json(inputs);
}

bool edition_write(const struct press *press, struct snapshot *snapshot, json_t *entry,
                   json_t *results, json_t *events, struct error *err)
{
    const char *name = json_text_at(entry, "name");
    g_autofree char *slug = slug_of(name);
    g_autofree char *part = g_strconcat("benchmarks/", slug, NULL);
    json_auto_t *slices = json_array();
    struct edition edition = {
        press, {name, slug, entry, results}, PTHREAD_MUTEX_INITIALIZER, snapshot, slices};
    g_autofree char *version = version_of(&edition);

    json_t *own_events = writer_keep_part(press->writer, part, version);
    bool ok = true;
    if (!own_events) {
        own_events = writer_begin_part(press->writer, part, version);
        ok = write_all(&edition, own_events, err);
    }
    json_array_extend(events, own_events);
    json_decref(edition.benchmark.comparisons);
    json_decref(edition.benchmark.history);
    return ok;
}
