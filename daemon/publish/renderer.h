/* Turns views and data into the site's files. Any number of threads may use one renderer at once.
 */
#ifndef PUBLISH_RENDERER_H
#define PUBLISH_RENDERER_H
#include "daemon/analysis/figures/index.h"
#include "daemon/publish/files/writer.h"
#include "daemon/publish/template/template.h"

struct renderer {
    const struct templates *templates;
    struct writer *writer;
    const struct index *index; /* the public one */
    const char *title, *url;   /* the url may be NULL, and otherwise ends with a slash */
    /* What every page may show: {title, description, url, program, look, method, filters,
     * incomplete}.
     * Nothing in it changes with the runs, or every page would have to be made again. */
    json_t *site;
};

/* Each takes over `view`, `data` or `text`. A path is given as for printf, from the site's root.
 * A view gains `site`, and `root`: the way back to the root, such as "../../". */
bool render_page(const struct renderer *renderer, const char *page, json_t *view, struct error *err,
                 const char *path, ...) MUST_CHECK PRINTF_LIKE(5);
bool render_json(const struct renderer *renderer, json_t *data, struct error *err, const char *path,
                 ...) MUST_CHECK PRINTF_LIKE(4);
bool render_text(const struct renderer *renderer, GString *text, struct error *err,
                 const char *path, ...) MUST_CHECK PRINTF_LIKE(4);

/* A new text that leads from this path to the site's root. */
json_t *way_back(const char *path);
#endif
