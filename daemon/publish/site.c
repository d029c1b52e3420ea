#include "daemon/publish/site.h"

#include "daemon/base/config.h"
#include "daemon/base/digest.h"
#include "daemon/publish/benchmark_files.h"
#include "daemon/publish/data/csv.h"
#include "daemon/publish/pages/feed.h"

/* Changes with any template or asset. It is part of the assets' URLs, so that caches let go. */
static char *look_of_program(void)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (const struct asset *file = assets; file->path; file++) {
        if (g_str_has_prefix(file->path, "web/"))
            g_string_append_len(all, file->text, (gssize)file->size);
    }
    return digest_to_text(digest_of(all->str, all->len));
}

static json_t *describe_site(const json_t *config, const json_t *index)
{
    const char *url = json_string_value(config_get(config, "site", "url"));
    const char *title = json_string_value(config_get(config, "site", "title"));
    g_autofree char *base =
        url && *url ? g_strconcat(url, g_str_has_suffix(url, "/") ? "" : "/", NULL) : NULL;
    g_autofree char *look = look_of_program();
    return json_pack("{ss sO* ss* ss ss sO* sO*}", "title", title && *title ? title : "relix",
                     "description", config_get(config, "site", "description"), "url", base,
                     "program", PACKAGE_STRING, "look", look, "method",
                     json_object_get(index, "method"), "filters",
                     json_object_get(index, "filters"));
}

/* The style sheets become one, to save a reader's browser the requests. */
static bool write_assets(const struct renderer *renderer, struct error *err)
{
    g_autoptr(GString) styles = g_string_new(NULL);
    for (const struct asset *file = assets; file->path; file++) {
        if (g_str_has_prefix(file->path, "web/styles/"))
            g_string_append_len(styles, file->text, (gssize)file->size);
        else if (g_str_has_prefix(file->path, "web/assets/") &&
                 !writer_add(renderer->writer, file->path + sizeof "web", file->text, file->size,
                             err))
            return false;
    }
    return writer_add(renderer->writer, "assets/site.css", styles->str, styles->len, err);
}

/* index.json goes last, so that whoever sees a new one finds everything else as new. */
static bool write_site(const struct renderer *renderer, struct snapshot *snapshot,
                       struct error *err)
{
    json_t *index = snapshot_public_index(snapshot), *entry;
    json_auto_t *by_benchmark = json_group_by(json_object_get(index, "results"), "benchmark");
    json_auto_t *events = json_array();
    size_t i;
    json_array_foreach (json_object_get(index, "benchmarks"), i, entry) {
        json_t *results = json_object_get(by_benchmark, json_text_at(entry, "name"));
        if (results && !benchmark_files_write(renderer, snapshot, entry, results, events, err))
            return false;
    }
    writer_begin_part(renderer->writer, "front", NULL);
    return write_assets(renderer, err) && feed_write(renderer, index, events, err) &&
           pages_write_front(renderer, index, by_benchmark, err) &&
           render_text(renderer, csv_of_index(index), err, "index.csv") &&
           render_json(renderer, json_incref(index), err, "index.json") &&
           writer_commit(renderer->writer, err);
}

bool site_publish(struct snapshot *snapshot, const json_t *config, const char *directory,
                  struct error *err)
{
    struct templates *templates = templates_new(assets, err);
    if (!templates)
        return false;
    json_auto_t *site = describe_site(config, snapshot_public_index(snapshot));
    struct renderer renderer = {templates, writer_open(directory, snapshot_read_at(snapshot), err),
                                site};
    bool ok = renderer.writer &&
              (writer_is_overtaken(renderer.writer) || write_site(&renderer, snapshot, err));
    writer_close(renderer.writer);
    templates_free(templates);
    return ok;
}
