#include "daemon/publish/site.h"

#include <string.h>

#include "daemon/publish/csv.h"
#include "daemon/publish/template.h"
#include "daemon/publish/writer.h"

bool site_publish(struct snapshot *snapshot, const json_t *config, const char *directory,
                  struct error *err)
{
    json_t *index = snapshot_public_index(snapshot);
    struct templates *templates = templates_new(assets, err);
    struct writer *writer = templates ? writer_open(directory, g_get_real_time(), err) : NULL;
    bool ok = writer != NULL;
    if (ok) {
        json_auto_t *page =
            json_pack("{sO? sO}", "site", json_object_get(config, "site"), "index", index);
        g_autoptr(GString) html = g_string_new(NULL);
        g_autoptr(GString) csv = csv_of_index(index);
        g_autofree char *json = json_to_text(index);
        templates_render(templates, "front.html", page, html);
        writer_begin_part(writer, "front", NULL);
        ok = writer_add(writer, "index.html", html->str, html->len, err) &&
             writer_add(writer, "index.csv", csv->str, csv->len, err) &&
             writer_add(writer, "index.json", json, strlen(json), err) &&
             writer_commit(writer, err);
    }
    writer_close(writer);
    templates_free(templates);
    return ok;
}
