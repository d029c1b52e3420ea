#include "daemon/publish/benchmark_files.h"

#include <pthread.h>

#include "daemon/base/digest.h"
#include "daemon/base/parallel.h"
#include "daemon/publish/pages/feed.h"
#include "daemon/publish/slug.h"
#include "daemon/publish/views/slices.h"

struct benchmark_files {
    const struct renderer *renderer;
    struct benchmark benchmark;
    pthread_mutex_t mutex; /* gives the next two to one thread at a time */
    struct snapshot *snapshot;
    json_t *slices;
};

static bool load_card_data(struct benchmark_files *files, const char *agent, struct card_data *card,
                           struct error *err)
{
    const char *name = files->benchmark.name;
    pthread_mutex_lock(&files->mutex);
    bool ok = (card->detail = snapshot_detail(files->snapshot, name, agent, err)) &&
              (card->tasks = snapshot_task_stats(files->snapshot, name, agent, err)) &&
              (card->evidence = snapshot_run_overview(files->snapshot, name, agent, err));
    pthread_mutex_unlock(&files->mutex);
    return ok;
}

static bool write_result(struct benchmark_files *files, size_t place, struct error *err)
{
    json_t *result = json_array_get(files->benchmark.results, place);
    struct card_data card = {0};
    bool ok = load_card_data(files, json_text_at(result, "agent"), &card, err) &&
              pages_write_result(files->renderer, &files->benchmark, result, &card, err);
    json_t *slices = slices_of_tags(result, card.detail);
    pthread_mutex_lock(&files->mutex);
    json_array_set_new(files->slices, place, slices);
    pthread_mutex_unlock(&files->mutex);
    json_decref(card.detail);
    json_decref(card.tasks);
    json_decref(card.evidence);
    return ok;
}

static json_t *pairs_of(const struct benchmark_files *files)
{
    return json_object_get(files->benchmark.comparisons, "pairs");
}

/* The results come first, then the pairs. */
static bool write_one(size_t index, size_t worker, void *context, struct error *err)
{
    (void)worker;
    struct benchmark_files *files = context;
    size_t results = json_array_size(files->benchmark.results);
    if (index < results)
        return write_result(files, index, err);
    return pages_write_pair(files->renderer, &files->benchmark,
                            json_array_get(pairs_of(files), index - results), err);
}

static bool write_all(struct benchmark_files *files, json_t *events, struct error *err)
{
    struct benchmark *benchmark = &files->benchmark;
    size_t results = json_array_size(benchmark->results);
    for (size_t i = 0; i < results; i++)
        json_array_append(files->slices, json_null());
    benchmark->comparisons = snapshot_comparisons(files->snapshot, benchmark->name, err);
    if (!benchmark->comparisons)
        return false;
    benchmark->history = snapshot_history(files->snapshot, benchmark->name, err);
    if (!benchmark->history)
        return false;
    feed_gather(benchmark, events);
    return parallel_for(results + json_array_size(pairs_of(files)), write_one, files, err) &&
           pages_write_benchmark(files->renderer, benchmark, files->slices, err);
}

/* Of all that the benchmark's pages show; NULL when that cannot be told. */
static char *version_of(const struct benchmark_files *files)
{
    const char *figures = snapshot_benchmark_version(files->snapshot, files->benchmark.name);
    if (!figures)
        return NULL;
    json_auto_t *inputs =
        json_pack("[s O O]", figures, files->renderer->site, files->benchmark.entry);
    size_t i;
    json_t *result;
    json_array_foreach (files->benchmark.results, i, result)
        json_array_append(inputs, json_object_get(result, "details"));
    return digest_json(inputs);
}

bool benchmark_files_write(const struct renderer *renderer, struct snapshot *snapshot,
                           json_t *entry, json_t *results, json_t *events, struct error *err)
{
    const char *name = json_text_at(entry, "name");
    g_autofree char *slug = slug_of(name);
    g_autofree char *part = g_strconcat("benchmarks/", slug, NULL);
    json_auto_t *slices = json_array();
    struct benchmark_files files = {
        renderer, {name, slug, entry, results}, PTHREAD_MUTEX_INITIALIZER, snapshot, slices};
    g_autofree char *version = version_of(&files);

    json_t *own_events = writer_keep_part(renderer->writer, part, version);
    bool ok = true;
    if (!own_events) {
        own_events = writer_begin_part(renderer->writer, part, version);
        ok = write_all(&files, own_events, err);
    }
    json_array_extend(events, own_events);
    json_decref(files.benchmark.comparisons);
    json_decref(files.benchmark.history);
    return ok;
}
