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

bool json_array_has_text(const json_t *array, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (g_strcmp0(json_string_value(json_array_get(array, i)), text) == 0)
            return true;
    }
    return false;
}

json_t *json_texts(const char *const *texts)
{
    json_t *array = json_array();
    for (; texts && *texts; texts++)
        json_array_append_new(array, json_string(*texts));
    return array;
}
