/* Dates and times: GLib reads ISO 8601, and other spellings are rewritten as that. */
#include <glib.h>
#include <string.h>
#include <time.h>

#include "daemon/logs/record/pattern.h"
#include "daemon/logs/record/value.h"

enum { SECONDS_IN_DAY = 86400, FIRST_YEAR = 1970 };
/* Spreadsheets count days from 30 December 1899. Those from 2000 to 2099 are taken for dates. */
enum { SERIAL_OF_1970 = 25569, SERIAL_OF_2000 = 36526, SERIAL_OF_2100 = 73051 };

/* As seconds the first is in 1973, so a spreadsheet's day number or 20250102 is not taken for one.
 * As milliseconds, so is the second. */
static const double least_unix_seconds = 1e8, least_unix_milliseconds = 1e11;

struct date {
    int year, month, day;
};

/* Moves past up to `most` digits; -1 when there is none. */
static int take_number(const char **p, int most)
{
    int number = g_ascii_isdigit(**p) ? 0 : -1;
    for (; most && g_ascii_isdigit(**p); most--)
        number = number * 10 + *(*p)++ - '0';
    return number;
}

static bool take(const char **p, const char *any_of)
{
    bool found = **p && strchr(any_of, **p);
    *p += found;
    return found;
}

/* The three numbers of 2025-03-31, 31.3.2025 or 3/31/25, in the order written. */
static const char *take_numbers(const char *p, int numbers[3], char *separator)
{
    numbers[0] = take_number(&p, 4);
    *separator = *p;
    if (numbers[0] < 0 || !take(&p, "-/."))
        return NULL;
    numbers[1] = take_number(&p, 2);
    if (numbers[1] < 0 || *p++ != *separator)
        return NULL;
    numbers[2] = take_number(&p, 4);
    return numbers[2] < 0 ? NULL : p;
}

static enum date_order evident_order(const int numbers[3], char separator)
{
    if (numbers[0] > 31)
        return DATE_ORDER_UNKNOWN;
    if (numbers[1] > 12)
        return MONTH_FIRST;
    return numbers[0] > 12 || separator == '.' ? DAY_FIRST : DATE_ORDER_UNKNOWN;
}

void spelling_observe_date(struct spelling *spelling, const char *text)
{
    int numbers[3];
    char separator;
    if (!spelling->date_order && take_numbers(text, numbers, &separator))
        spelling->date_order = evident_order(numbers, separator);
}

static const char *take_named_month(const char *text, struct date *date)
{
    static const char *const layouts[] = {"%d %b %Y", "%b %d, %Y", "%b %d %Y",     "%d-%b-%Y",
                                          "%d-%b-%y", "%d %b %y",  "%a, %d %b %Y", "%a, %b %d, %Y"};
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        struct tm parts = {0};
        const char *end = strptime(text, layouts[i], &parts);
        *date = (struct date){parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday};
        if (end && date->year >= FIRST_YEAR)
            return end;
    }
    return NULL;
}

/* NULL when it is no date, and *ambiguous when it is two. */
static const char *take_date(const char *text, enum date_order order, struct date *date,
                             bool *ambiguous)
{
    int n[3];
    char separator;
    const char *end = take_numbers(text, n, &separator);
    if (!end)
        return take_named_month(text, date);
    if (n[0] > 31) {
        *date = (struct date){n[0], n[1], n[2]};
        return end;
    }
    if (evident_order(n, separator))
        order = evident_order(n, separator);
    *ambiguous = !order && n[0] != n[1];
    *date = (struct date){n[2] < 100 ? 2000 + n[2] : n[2], n[order == DAY_FIRST],
                          n[order != DAY_FIRST]};
    return end;
}

/* A time with no offset is in UTC. */
static bool read_iso(const char *text, int64_t *out)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, utc);
    int64_t seconds = time ? g_date_time_to_unix(time) : INT64_MIN;

    if (seconds <= -SECONDS_IN_DAY) /* which is before 1970 in every time zone */
        return false;
    *out = seconds * G_USEC_PER_SEC + g_date_time_get_microsecond(time);
    return true;
}

static int number_in(const char *digits)
{
    return (int)g_ascii_strtoll(digits, NULL, 10);
}

/* The date and the text that follows it, as ISO 8601; NULL when that text is no time of day. */
static char *as_iso(struct date date, const char *rest)
{
    static struct pattern clock = {
        "(?i)^,?(?:[T ](\\d\\d?):(\\d\\d?)(?::(\\d\\d?))?(?:[.,](\\d*))?(?: ?([AP])M)?"
        " ?(?:UTC|GMT)?(?:Z|([+-])(\\d\\d?):?(\\d\\d?)?)?)?$"};
    enum { HOUR = 1, MINUTE, SECOND, FRACTION, HALF, SIGN, ZONE_HOURS, ZONE_MINUTES };
    g_auto(GStrv) parts = pattern_groups(&clock, rest);
    int hour = parts ? number_in(parts[HOUR]) : 0;

    if (!parts || (*parts[HALF] && (hour < 1 || hour > 12)))
        return NULL;
    if (*parts[HALF])
        hour = hour % 12 + (g_ascii_tolower(*parts[HALF]) == 'p' ? 12 : 0);
    return g_strdup_printf("%04d-%02d-%02dT%02d:%02d:%02d.%.6s0%c%02d:%02d", date.year, date.month,
                           date.day, hour, number_in(parts[MINUTE]), number_in(parts[SECOND]),
                           parts[FRACTION], *parts[SIGN] == '-' ? '-' : '+',
                           number_in(parts[ZONE_HOURS]), number_in(parts[ZONE_MINUTES]));
}

static bool read_written(const char *text, enum date_order order, int64_t *out, bool *ambiguous)
{
    struct date date;

    if (read_iso(text, out))
        return true;
    const char *rest = take_date(text, order, &date, ambiguous);
    g_autofree char *iso = rest ? as_iso(date, rest) : NULL;
    return iso && read_iso(iso, out);
}

/* Unix seconds or milliseconds, or in a table a spreadsheet's day number. */
static bool read_count(const json_t *value, struct spelling spelling, int64_t *out,
                       struct error *err)
{
    double count = NAN;
    bool is_number = value_number(value, (struct spelling){0}, &count, err);
    bool is_serial = is_number && count >= SERIAL_OF_2000 && count < SERIAL_OF_2100;

    if (is_serial && spelling.in_table)
        *out = llround((count - SERIAL_OF_1970) * SECONDS_IN_DAY) * G_USEC_PER_SEC;
    else if (is_serial)
        return error_set(err, ERR_INPUT,
                         "%.15g may be a spreadsheet's day number, which is read only in a table; "
                         "write it as YYYY-MM-DD",
                         count);
    else if (is_number && count >= least_unix_seconds && count < 100 * least_unix_milliseconds)
        *out = llround(count * (count < least_unix_milliseconds ? G_USEC_PER_SEC : 1000));
    else
        return value_unexpected(value, "a date such as 2025-03-31 or 2025-03-31T14:00:00Z", err);
    return true;
}

bool value_time(const json_t *value, struct spelling spelling, int64_t *out, struct error *err)
{
    const char *text = json_string_value(value);
    bool ambiguous = false;

    if (!(text && read_written(text, spelling.date_order, out, &ambiguous)))
        return read_count(value, spelling, out, err);
    return !ambiguous ||
           error_set(err, ERR_INPUT,
                     "'%s' may have its day or its month first; write it as YYYY-MM-DD", text);
}

char *value_day(const json_t *value, struct spelling spelling, struct error *err)
{
    int64_t time = 0;

    if (!value_time(value, spelling, &time, err))
        return NULL;
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(time / G_USEC_PER_SEC);
    return g_date_time_format(moment, "%F");
}

char *value_last_day(const json_t *value, struct spelling spelling, struct error *err)
{
    static struct pattern month_alone = {"^(\\d{4})-(0[1-9]|1[0-2])$"};
    g_auto(GStrv) parts = pattern_groups(&month_alone, json_string_value(value) ?: "");

    if (!parts || number_in(parts[1]) < 1970)
        return value_day(value, spelling, err);
    return g_strdup_printf("%s-%d", parts[0],
                           g_date_get_days_in_month(number_in(parts[2]), number_in(parts[1])));
}
