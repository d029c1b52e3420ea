#include "daemon/base/json.h"

#include <glib.h>

static int append_text(const char *text, size_t size, void *out)
{
    g_string_append_len(out, text, (gssize)size);
    return 0;
}

char *json_to_text(const json_t *value)
{
    GString *out = g_string_new(NULL);
    json_dump_callback(value, append_text, out,
                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    return g_string_free(out, FALSE);
}

char *json_to_plain_text(const json_t *value)
{
    return json_is_string(value) ? g_strdup(json_string_value(value)) : json_to_text(value);
}

bool json_says(const json_t *object, const char *key, const char *text)
{
    return g_strcmp0(json_text_at(object, key), text) == 0;
}

bool json_array_has_text(const json_t *array, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (g_strcmp0(json_string_value(json_array_get(array, i)), text) == 0)
            return true;
    }
    return false;
}

void json_array_add_text(json_t *array, const char *text)
{
    if (!json_array_has_text(array, text))
        json_array_append_new(array, json_string(text));
}

char *json_join(const json_t *texts, const char *separator)
{
    GString *joined = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(texts); i++)
        g_string_append_printf(joined, "%s%s", i ? separator : "",
                               json_string_value(json_array_get(texts, i)));
    return g_string_free(joined, FALSE);
}

json_t *json_texts(const char *const *texts)
{
    json_t *array = json_array();
    for (; texts && *texts; texts++)
        json_array_append_new(array, json_string(*texts));
    return array;
}
