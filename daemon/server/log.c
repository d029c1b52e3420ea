#include "daemon/server/log.h"

#include <string.h>
#include <time.h>

#include "daemon/base/text.h"

static enum log_level least_level;
static bool logs_json;

void log_set_up(enum log_level least, bool as_json)
{
    least_level = least;
    logs_json = as_json;
}

json_t *log_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static json_t *timestamp(void)
{
    gint64 now = g_get_real_time();
    time_t seconds = now / G_USEC_PER_SEC;
    struct tm parts;
    char text[32];

    strftime(text, sizeof text, "%FT%T", gmtime_r(&seconds, &parts));
    return json_sprintf("%s.%03dZ", text, (int)(now % G_USEC_PER_SEC / 1000));
}

static bool needs_quotes(const char *text)
{
    const char *end = text;
    while (g_ascii_isgraph(*end) && !strchr("\"=\\", *end))
        end++;
    return *end || end == text;
}

static void append_json(GString *line, const json_t *value)
{
    g_autofree char *text =
        json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    g_autofree char *printable = text_printable(text);
    g_string_append(line, printable);
}

static void append_pairs(GString *line, json_t *fields)
{
    const char *key;
    json_t *value;

    json_object_foreach (fields, key, value) {
        g_string_append(line, line->len ? " " : "");
        g_string_append_c(g_string_append(line, key), '=');
        if (json_is_string(value) && !needs_quotes(json_string_value(value)))
            g_string_append(line, json_string_value(value));
        else if (json_is_integer(value))
            g_string_append_printf(line, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        else
            append_json(line, value);
    }
}

void log_fields(enum log_level level, const char *event, json_t *fields)
{
    static const char *const level_names[] = {"info", "warning", "error"};
    json_auto_t *taken = fields;
    if (level < least_level)
        return;

    json_auto_t *all =
        json_pack("{so, ss, ss}", "time", timestamp(), "level", level_names[level], "event", event);
    g_autoptr(GString) line = g_string_sized_new(255);
    json_object_update(all, taken);
    if (logs_json)
        append_json(line, all);
    else
        append_pairs(line, all);
    fputs(g_string_append_c(line, '\n')->str, stderr);
}

void log_trouble(char **last, const char *event, const char *message)
{
    if (message && g_strcmp0(*last, message) != 0)
        LOG(LOG_ERROR, event, "{ss}", "message", message);
    g_free(*last);
    *last = g_strdup(message);
}
