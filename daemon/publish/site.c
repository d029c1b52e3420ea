#include "daemon/publish/site.h"

#include "daemon/base/digest.h"
#include "daemon/base/parallel.h"
#include "daemon/publish/benchmark_files.h"
#include "daemon/publish/data/csv.h"
#include "daemon/publish/data/documents.h"
#include "daemon/publish/pages/pages.h"

enum { LATEST_EVENTS = 100 };

/* Those of the program's files whose paths start so. */
static GString *joined_files(const char *start)
{
    GString *all = g_string_new(NULL);
    for (const struct asset *file = assets; file->path; file++) {
        if (g_str_has_prefix(file->path, start))
            g_string_append_len(all, file->text, (gssize)file->size);
    }
    return all;
}

/* Changes with any template or asset. It is part of the assets' URLs, so that caches let go. */
static char *look_of_program(void)
{
    g_autoptr(GString) all = joined_files("web/");
    return digest_to_text(digest_of(all->str, all->len));
}

struct site_settings site_settings_of(const json_t *config)
{
    return site_settings_read(json_object_get(config, "site"));
}

const char *site_title(struct site_settings settings)
{
    if (!settings.title)
        return "Agent reliability tracker";
    return *settings.title ? settings.title : "relix";
}

/* NULL without one. The caller frees it. */
static char *base_url(const char *url)
{
    return url && *url ? g_strconcat(url, g_str_has_suffix(url, "/") ? "" : "/", NULL) : NULL;
}

static json_t *site_view(const struct renderer *renderer, const char *description)
{
    g_autofree char *look = look_of_program();
    json_t *view =
        json_pack("{ss ss* ss* ss ss}", "title", renderer->title, "description", description, "url",
                  renderer->url, "program", PACKAGE_STRING, "look", look);
    json_object_update_new(view, describe_head(renderer->index));
    return view;
}

/* The style sheets become one file, as do the scripts, to save a reader's browser the requests. */
static bool write_assets(const struct renderer *renderer, struct error *err)
{
    return render_text(renderer, joined_files("web/icon.svg"), err, "assets/icon.svg") &&
           render_text(renderer, joined_files("web/styles/"), err, "assets/site.css") &&
           render_text(renderer, joined_files("web/scripts/"), err, "assets/site.js");
}

struct front {
    const struct renderer *renderer;
    struct events events;
    GString *index_text;
};

/* index.json takes as long to make as all the rest. */
static bool write_front(size_t job, size_t worker, void *context, struct error *err)
{
    (void)worker;
    struct front *front = context;
    const struct renderer *renderer = front->renderer;

    if (job == 0) {
        front->index_text = text_of_index(renderer->index);
        return true;
    }
    return write_assets(renderer, err) && pages_write_feed(renderer, front->events, err) &&
           pages_write_front(renderer, front->events, err) &&
           render_text(renderer, csv_of_index(renderer->index), err, "index.csv") &&
           render_text(renderer, csv_of_overall(renderer->index), err, "overall.csv");
}

/* index.json goes last, so that whoever sees a new one finds everything else as new. */
static bool write_site(const struct renderer *renderer, struct snapshot *snapshot,
                       struct error *err)
{
    const struct index *index = renderer->index;
    g_autoptr(Arena) arena = arena_new();
    struct front front = {renderer};

    for (size_t b = 0; b < index->benchmark_count; b++) {
        if (!benchmark_files_write(renderer, snapshot, &index->benchmarks[b], err))
            return false;
    }
    writer_begin_part(renderer->writer, "front", NULL);
    bool written = snapshot_public_events(snapshot, LATEST_EVENTS, &front.events, arena, err) &&
                   parallel_for(2, write_front, &front, err);
    g_autoptr(GString) index_text = front.index_text;
    return written && render_text(renderer, g_steal_pointer(&index_text), err, "index.json");
}

static bool replace_site(struct writer *writer, struct snapshot *snapshot,
                         struct site_settings settings, site_warning *warn, struct error *err)
{
    struct templates *templates = templates_new(assets, err);
    if (!templates)
        return false;
    g_autofree char *url = base_url(settings.url);
    struct renderer renderer = {templates, writer, snapshot_public_index(snapshot),
                                site_title(settings), url};

    renderer.site = site_view(&renderer, settings.description);
    bool written = write_site(&renderer, snapshot, err) && writer_commit(writer, err);
    for (const char *const *path = writer_removed_edits(writer); *path; path++) {
        g_autofree char *text = g_strdup_printf(
            "removed %s although it was edited by hand, since what it shows is no longer public",
            *path);
        warn(text);
    }
    json_decref(renderer.site);
    templates_free(templates);
    return written;
}

bool site_publish(struct snapshot *snapshot, struct site_settings settings, site_warning *warn,
                  const char *directory, struct error *err)
{
    struct writer *writer = writer_open(directory, snapshot_read_at(snapshot), err);
    bool published = writer && (writer_is_overtaken(writer) ||
                                replace_site(writer, snapshot,
                                             writer_take_settings(writer, settings), warn, err));
    writer_close(writer);
    return published;
}
