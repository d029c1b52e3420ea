#include "daemon/publish/benchmark_files.h"

#include "daemon/analysis/snapshot/publishing.h"
#include "daemon/base/digest.h"
#include "daemon/base/parallel.h"
#include "daemon/publish/pages/task.h"
#include "daemon/publish/slug.h"
#include "daemon/publish/views/grid.h"
#include "daemon/publish/views/slices.h"

struct benchmark_files {
    const struct renderer *renderer;
    struct snapshot *snapshot;
    struct benchmark_pages pages;
    GArray **tags;      /* of each result */
    json_t **task_rows; /* the same */
    struct publishing publishing;
};

static bool write_runs(struct benchmark_files *files, const struct result *result,
                       struct result_detail *detail, struct arena *arena, struct error *err)
{
    if (files->publishing.most_runs == 0)
        return true;
    struct published_runs *published = grid_tasks_to_publish(detail, arena);

    detail->published = published;
    return snapshot_published_runs(files->snapshot, &files->publishing, result, published, arena,
                                   err) &&
           pages_write_runs(files->renderer, &files->pages, result, published, err);
}

static bool write_result(size_t place, size_t worker, void *context, struct error *err)
{
    (void)worker;
    struct benchmark_files *files = context;
    const struct result *result = &files->pages.benchmark->results.items[place];
    g_autoptr(Arena) arena = arena_new();
    struct result_detail detail;

    if (!snapshot_detail(files->snapshot, result, &detail, arena, err) ||
        !write_runs(files, result, &detail, arena, err))
        return false;
    detail.diagnosis = &files->pages.diagnosis;
    files->task_rows[place] = grid_paged_rows(&detail);
    files->tags[place] = tag_slices_of(result, &detail.breakdown);
    return pages_write_result(files->renderer, &files->pages, result, &detail, err);
}

/* The two longest jobs come first, and then the pairs. */
static bool write_other(size_t index, size_t worker, void *context, struct error *err)
{
    (void)worker;
    const struct benchmark_files *files = context;
    const struct benchmark_pages *pages = &files->pages;

    if (index == 0)
        return pages_write_benchmark(files->renderer, pages, files->tags, err);
    if (index == 1)
        return pages_write_tasks(files->renderer, pages, files->task_rows, err);
    return pages_write_pair(files->renderer, pages, &pages->comparisons.pairs[index - 2], err);
}

static bool write_all(struct benchmark_files *files, struct error *err)
{
    struct benchmark_pages *pages = &files->pages;
    size_t results = pages->benchmark->results.count;
    g_autoptr(Arena) arena = arena_new();

    if (!snapshot_board_detail(files->snapshot, pages->benchmark, &pages->comparisons,
                               &pages->diagnosis, arena, err) ||
        !snapshot_beside_index(files->snapshot, pages->benchmark, &pages->exposures,
                               &pages->preferences, arena, err) ||
        !snapshot_history(files->snapshot, pages->benchmark, &pages->history, arena, err))
        return false;
    files->tags = ARENA_ARRAY(arena, GArray *, results);
    files->task_rows = ARENA_ARRAY(arena, json_t *, results);
    bool written = parallel_for(results, write_result, files, err) &&
                   parallel_for(2 + pages->comparisons.pair_count, write_other, files, err);
    for (size_t i = 0; i < results; i++) {
        g_clear_pointer(&files->tags[i], g_array_unref);
        json_decref(files->task_rows[i]);
    }
    return written;
}

/* Of all that the benchmark's pages show; NULL when that cannot be told. */
static char *version_of(const struct benchmark_files *files)
{
    if (!files->pages.benchmark->version)
        return NULL;
    g_autofree char *runs = digest_to_text(files->publishing.version);
    json_auto_t *inputs =
        json_pack("[s s O]", files->pages.benchmark->version, runs, files->renderer->site);
    return digest_json(inputs);
}

bool benchmark_files_write(const struct renderer *renderer, struct snapshot *snapshot,
                           const struct benchmark *benchmark, struct error *err)
{
    g_autofree char *slug = slug_of(benchmark->name);
    g_autofree char *part = g_strconcat("benchmarks/", slug, NULL);
    struct benchmark_files files = {renderer, snapshot, {benchmark, slug}};

    if (!snapshot_publishing(snapshot, benchmark, &files.publishing, err))
        return false;
    g_autofree char *version = version_of(&files);
    if (writer_keep_part(renderer->writer, part, version))
        return true;
    writer_begin_part(renderer->writer, part, version);
    return write_all(&files, err);
}
