#include "daemon/publish/renderer.h"

#include <string.h>

#define FORMAT_PATH(name, format)                                  \
    va_list arguments;                                             \
    va_start(arguments, format);                                   \
    g_autofree char *(name) = g_strdup_vprintf(format, arguments); \
    va_end(arguments)

json_t *way_back(const char *path)
{
    g_autoptr(GString) way = g_string_new(NULL);
    for (; (path = strchr(path, '/')); path++)
        g_string_append(way, "../");
    return json_string(way->str);
}

bool render_page(const struct renderer *renderer, const char *page, json_t *view, struct error *err,
                 const char *path, ...)
{
    FORMAT_PATH(file, path);
    g_autoptr(GString) text = g_string_sized_new(1 << 15);
    g_assert(view);
    /* A copy, because pages are made on several threads and a reference is a write. */
    json_object_set_new(view, "site", json_deep_copy(renderer->site));
    json_object_set_new(view, "root", way_back(file));
    templates_render(renderer->templates, page, view, text);
    json_decref(view);
    return writer_add(renderer->writer, file, text->str, text->len, err);
}

bool render_json(const struct renderer *renderer, json_t *data, struct error *err, const char *path,
                 ...)
{
    FORMAT_PATH(file, path);
    g_autofree char *text = json_to_text(data);
    json_decref(data);
    return writer_add(renderer->writer, file, text, strlen(text), err);
}

bool render_text(const struct renderer *renderer, GString *text, struct error *err,
                 const char *path, ...)
{
    FORMAT_PATH(file, path);
    bool ok = writer_add(renderer->writer, file, text->str, text->len, err);
    g_string_free(text, TRUE);
    return ok;
}
