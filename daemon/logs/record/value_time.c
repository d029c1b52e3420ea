/* Dates and times: ISO 8601 quickly, and what spreadsheets make of it. */
#include <glib.h>
#include <string.h>
#include <time.h>

#include "daemon/logs/record/value.h"

enum { SECONDS_IN_DAY = 86400, JULIAN_DAY_OF_1970 = 719163, FIRST_YEAR = 1970 };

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

static int take_microseconds(const char **p)
{
    int microseconds = 0;
    for (int worth = G_USEC_PER_SEC / 10; g_ascii_isdigit(**p); worth /= 10)
        microseconds += worth * (*(*p)++ - '0');
    return microseconds;
}

/* Seconds ahead of UTC, from all that is left of the text. */
static bool read_zone(const char *p, int *ahead)
{
    take(&p, " ");
    if (g_str_has_prefix(p, "UTC") || g_str_has_prefix(p, "GMT"))
        p += 3;
    *ahead = 0;
    if (take(&p, "Zz") || !take(&p, "+-"))
        return !*p;
    int sign = p[-1] == '-' ? -1 : 1, hours = take_number(&p, 2);
    take(&p, ":");
    int minutes = *p ? take_number(&p, 2) : 0;
    *ahead = sign * (hours * 3600 + minutes * 60);
    return !*p && hours >= 0 && hours < 24 && minutes >= 0 && minutes < 60;
}

/* Microseconds after midnight, UTC, from all that follows the date. */
static bool read_clock(const char *p, int64_t *out)
{
    take(&p, ",");
    if (!take(&p, "Tt "))
        return !*p;
    int hour = take_number(&p, 2), minute = take(&p, ":") ? take_number(&p, 2) : -1;
    int second = take(&p, ":") ? take_number(&p, 2) : 0, ahead;
    int microseconds = take(&p, ".,") ? take_microseconds(&p) : 0;

    const char *half = p + (*p == ' ');
    if (take(&half, "AaPp") && take(&half, "Mm") && hour >= 1 && hour <= 12) {
        hour = hour % 12 + (g_ascii_tolower(half[-2]) == 'p' ? 12 : 0);
        p = half;
    }
    if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 60 ||
        !read_zone(p, &ahead))
        return false;
    *out = (int64_t)(hour * 3600 + minute * 60 + second - ahead) * G_USEC_PER_SEC + microseconds;
    return true;
}

static bool read_written(const char *text, enum date_order order, int64_t *out, bool *ambiguous)
{
    struct date date;
    int64_t clock = 0;
    const char *rest = take_date(text, order, &date, ambiguous);
    if (!rest || !read_clock(rest, &clock) || !g_date_valid_dmy(date.day, date.month, date.year) ||
        date.day > 31 || date.year < FIRST_YEAR)
        return false;

    GDate day;
    g_date_clear(&day, 1);
    g_date_set_dmy(&day, date.day, date.month, date.year);
    int64_t days = (int64_t)g_date_get_julian(&day) - JULIAN_DAY_OF_1970;
    *out = days * SECONDS_IN_DAY * G_USEC_PER_SEC + clock;
    return true;
}

static bool read_unix(const json_t *value, int64_t *out)
{
    struct error not_a_number;
    double count;
    if (!value_number(value, (struct spelling){0}, &count, &not_a_number) ||
        count < least_unix_seconds || count >= 100 * least_unix_milliseconds)
        return false;
    *out = llround(count * (count < least_unix_milliseconds ? G_USEC_PER_SEC : 1000));
    return true;
}

bool value_time(const json_t *value, struct spelling spelling, int64_t *out, struct error *err)
{
    const char *text = json_string_value(value);
    bool ambiguous = false;

    if (!(text && read_written(text, spelling.date_order, out, &ambiguous)))
        return read_unix(value, out) ||
               value_unexpected(value, "a date such as 2025-03-31 or 2025-03-31T14:00:00Z", err);
    return !ambiguous ||
           error_set(err, ERR_INPUT,
                     "'%s' may have its day or its month first; write it as YYYY-MM-DD", text);
}
