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

bool log_shows(enum log_level level)
{
    return level >= least_level;
}

static bool is_plain(const char *text)
{
    const char *end = text;
    while (g_ascii_isgraph(*end) && *end != '"' && *end != '=' && *end != '\\')
        end++;
    return !*end && end > text;
}

static void append_key(GString *line, const char *key)
{
    if (logs_json)
        g_string_append(g_string_append(g_string_append(line, line->len ? ",\"" : "{\""), key),
                        "\":");
    else
        g_string_append(g_string_append(g_string_append(line, line->len ? " " : ""), key), "=");
}

static void append_plain(GString *line, const char *key, const char *text)
{
    const char *quote = logs_json ? "\"" : "";
    append_key(line, key);
    g_string_append(g_string_append(g_string_append(line, quote), text), quote);
}

static void append_field(GString *line, const char *key, const json_t *value)
{
    if (json_is_string(value) && is_plain(json_string_value(value))) {
        append_plain(line, key, json_string_value(value));
        return;
    }
    g_autofree char *text = json_to_text(value);
    g_autofree char *printable = json_is_string(value) ? text_printable(text) : NULL;
    append_key(line, key);
    g_string_append(line, printable ? printable : text);
}

static void append_time(GString *line)
{
    gint64 now = g_get_real_time();
    time_t seconds = now / G_USEC_PER_SEC;
    struct tm parts;
    char text[40];

    size_t size = strftime(text, sizeof text, "%FT%T", gmtime_r(&seconds, &parts));
    snprintf(text + size, sizeof text - size, ".%03dZ", (int)(now % G_USEC_PER_SEC / 1000));
    append_plain(line, "time", text);
}

void log_event(enum log_level level, const char *event, json_t *fields)
{
    static const char *const level_names[] = {"info", "warning", "error"};
    json_auto_t *taken = fields;
    if (!log_shows(level))
        return;

    g_autoptr(GString) line = g_string_sized_new(255);
    const char *key;
    json_t *value;
    append_time(line);
    append_plain(line, "level", level_names[level]);
    append_plain(line, "event", event);
    json_object_foreach (taken, key, value)
        append_field(line, key, value);
    fputs(g_string_append(line, logs_json ? "}\n" : "\n")->str, stderr);
}

void log_trouble(char **last, const char *event, const char *message)
{
    if (message && g_strcmp0(*last, message) != 0)
        LOG(LOG_ERROR, event, "{ss}", "message", message);
    g_free(*last);
    *last = g_strdup(message);
}
