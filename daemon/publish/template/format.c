#include "daemon/publish/template/format.h"

#include <string.h>

#include "daemon/analysis/number_text.h"
#include "daemon/publish/slug.h"

static void format_text(GString *out, const json_t *value)
{
    if (json_is_string(value)) {
        g_string_append(out, json_string_value(value));
    } else if (json_is_number(value)) {
        g_string_append_printf(out, "%.15g", json_number_value(value));
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            g_string_append(out, i ? ", " : "");
            format_text(out, json_array_get(value, i));
        }
    } else {
        g_autofree char *text = json_to_text(value);
        g_string_append(out, text);
    }
}

static void format_count(GString *out, const json_t *value)
{
    g_string_append(out, number_fixed(json_number_value(value), 0, NUMBER_TYPESET).text);
}

static void format_share(GString *out, const json_t *value)
{
    g_string_append(out, number_share(json_number_value(value), NUMBER_TYPESET).text);
}

static void format_percent(GString *out, const json_t *value)
{
    g_string_append(out, number_percent(json_number_value(value), NUMBER_TYPESET).text);
}

static void format_signed(GString *out, const json_t *value)
{
    g_string_append(out, number_change(json_number_value(value), NUMBER_TYPESET).text);
}

static void format_amount(GString *out, const json_t *value)
{
    g_string_append(out, number_amount(json_number_value(value), NUMBER_TYPESET).text);
}

static void append_position(GString *out, double position)
{
    g_string_append(out, number_fixed(CLAMP(position, -999, 999), 1, NUMBER_PLAIN).text);
}

static void format_position(GString *out, const json_t *value)
{
    append_position(out, json_number_value(value));
}

static void format_at(GString *out, const json_t *value)
{
    append_position(out, 100 * json_number_value(value));
}

static void format_plural(GString *out, const json_t *value)
{
    double count = json_is_array(value) ? (double)json_array_size(value) : json_number_value(value);
    if (count != 1)
        g_string_append_c(out, 's');
}

static void format_slug(GString *out, const json_t *value)
{
    g_autofree char *slug = slug_of(json_is_string(value) ? json_string_value(value) : "");
    g_string_append(out, slug);
}

static void append_moment(GString *out, const json_t *value, const char *layout)
{
    const char *given = json_is_string(value) ? json_string_value(value) : "";
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(given, NULL);
    g_autoptr(GDateTime) utc = moment ? g_date_time_to_utc(moment) : NULL;
    g_autofree char *text = utc ? g_date_time_format(utc, layout) : NULL;
    g_string_append(out, text ? text : given);
}

static void format_date(GString *out, const json_t *value)
{
    append_moment(out, value, "%F");
}

static void format_time(GString *out, const json_t *value)
{
    append_moment(out, value, "%F %R UTC");
}

static void format_capital(GString *out, const json_t *value)
{
    size_t start = out->len;
    format_text(out, value);
    out->str[start] = g_ascii_toupper(out->str[start]);
}

static void format_sentence(GString *out, const json_t *value)
{
    size_t start = out->len;
    format_capital(out, value);
    if (out->len > start && out->str[out->len - 1] != '.')
        g_string_append_c(out, '.');
}

static void format_short(GString *out, const json_t *value)
{
    g_string_append_printf(out, "%.12s", json_is_string(value) ? json_string_value(value) : "");
}

static void format_shell(GString *out, const json_t *value)
{
    const char *word = json_is_string(value) ? json_string_value(value) : "";
    bool is_plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-./:@_")];
    g_autofree char *quoted = is_plain ? NULL : g_shell_quote(word);
    g_string_append(out, quoted ?: word);
}

static void format_operand(GString *out, const json_t *value)
{
    if (json_is_string(value) && *json_string_value(value) == '-')
        g_string_append(out, "-- ");
    format_shell(out, value);
}

static const struct {
    const char *name;
    formatter *format;
} formats[] = {
    {"text", format_text},         {"count", format_count},     {"share", format_share},
    {"percent", format_percent},   {"signed", format_signed},   {"amount", format_amount},
    {"position", format_position}, {"at", format_at},           {"plural", format_plural},
    {"slug", format_slug},         {"date", format_date},       {"time", format_time},
    {"sentence", format_sentence}, {"short", format_short},     {"capital", format_capital},
    {"shell", format_shell},       {"operand", format_operand},
};

formatter *format_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (strcmp(formats[i].name, name) == 0)
            return formats[i].format;
    }
    return NULL;
}
