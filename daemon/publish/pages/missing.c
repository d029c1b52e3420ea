#include "daemon/publish/pages/missing.h"

#include "daemon/publish/renderer.h"
#include "embedded.h"

char *missing_page(const char *path)
{
    const struct asset files[] = {{"web/pages/missing.html", web_pages_missing_html}, {0}};
    struct templates *templates = templates_new(files, NULL);
    json_auto_t *view = json_pack("{so}", "root", way_back(path));
    GString *text = g_string_new(NULL);

    templates_render(templates, "missing.html", view, text);
    templates_free(templates);
    return g_string_free(text, FALSE);
}
