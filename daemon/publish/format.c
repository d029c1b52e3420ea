#include "daemon/publish/format.h"

#include <string.h>

#include "daemon/publish/slug.h"

#define MINUS "\u2212"

/* Pages hold many thousands of these, and printf takes ten times as long. */
static void append_fixed(GString *out, double number, int decimals)
{
    static const double scales[] = {1, 10, 100, 1000};
    if (!(fabs(number) < 1e15)) {
        g_string_append_printf(out, "%.3g", number);
        return;
    }
    char digits[32], *p = digits + sizeof digits;
    unsigned long long rest = llrintl(fabsl((long double)number * scales[decimals]));
    for (int place = 0; rest > 0 || place <= decimals; place++, rest /= 10) {
        if (place == decimals && place > 0)
            *--p = '.';
        else if (place > decimals && (place - decimals) % 3 == 0)
            *--p = ',';
        *--p = (char)('0' + rest % 10);
    }
    if (number < 0)
        g_string_append(out, MINUS);
    g_string_append_len(out, p, digits + sizeof digits - p);
}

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
    append_fixed(out, json_number_value(value), 0);
}

/* What lies this close to a bound is the bound, but for rounding in its sums. */
static const double NOISE = 1e-12;

static void append_share(GString *out, double share, double scale, int decimals)
{
    if (share > NOISE && share <= 0.0005) {
        g_string_append_c(out, '<');
        share = 0.001;
    } else if (share < 1 - NOISE && share >= 0.9995) {
        g_string_append_c(out, '>');
        share = 0.999;
    }
    append_fixed(out, fabs(share) < NOISE ? 0 : share * scale, decimals);
}

static void format_share(GString *out, const json_t *value)
{
    append_share(out, json_number_value(value), 1, 3);
}

static void format_percent(GString *out, const json_t *value)
{
    append_share(out, json_number_value(value), 100, 1);
    g_string_append_c(out, '%');
}

static void format_signed(GString *out, const json_t *value)
{
    double number = json_number_value(value);
    if (number > NOISE)
        g_string_append_c(out, '+');
    append_fixed(out, fabs(number) <= NOISE ? 0 : number, 3);
}

static void format_amount(GString *out, const json_t *value)
{
    double number = json_number_value(value), size = fabs(number);
    if (size < 0.1)
        g_string_append_printf(out, "%s%.3g", number < 0 ? MINUS : "", size);
    else
        append_fixed(out, number, size < 1 ? 3 : size < 10 ? 2 : size < 100 ? 1 : 0);
}

static void append_position(GString *out, double position)
{
    if (position < 0)
        g_string_append_c(out, '-');
    append_fixed(out, fmin(fabs(position), 999), 1);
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

static void format_ranks(GString *out, const json_t *rank)
{
    double low = json_number_at(rank, "low"), high = json_number_at(rank, "high");
    if (low != high)
        g_string_append_printf(out, "%.0f\u2013%.0f", low, high);
    else
        g_string_append(out, json_number_at(rank, "group_size") > 1 ? "sure" : "alone");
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

static void format_sentence(GString *out, const json_t *value)
{
    size_t start = out->len;
    format_text(out, value);
    if (out->len == start)
        return;
    out->str[start] = g_ascii_toupper(out->str[start]);
    if (out->str[out->len - 1] != '.')
        g_string_append_c(out, '.');
}

static void format_short(GString *out, const json_t *value)
{
    g_string_append_printf(out, "%.12s", json_is_string(value) ? json_string_value(value) : "");
}

static const struct {
    const char *name;
    formatter *format;
} formats[] = {
    {"text", format_text},         {"count", format_count},   {"share", format_share},
    {"percent", format_percent},   {"signed", format_signed}, {"amount", format_amount},
    {"position", format_position}, {"at", format_at},         {"plural", format_plural},
    {"slug", format_slug},         {"date", format_date},     {"time", format_time},
    {"sentence", format_sentence}, {"short", format_short},   {"ranks", format_ranks},
};

formatter *format_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (strcmp(formats[i].name, name) == 0)
            return formats[i].format;
    }
    return NULL;
}
