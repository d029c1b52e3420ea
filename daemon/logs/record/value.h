/* Single values as logs and spreadsheets spell them. Failures are ERR_INPUT, and quote at most the
 * start of the value. Safe on any thread. */
#ifndef LOGS_RECORD_VALUE_H
#define LOGS_RECORD_VALUE_H
#include <stdint.h>

#include "daemon/base/error.h"
#include "daemon/base/json.h"

/* What the rest of a file shows about its way of writing. */
struct spelling {
    char decimal_mark;   /* '.', ',' or 0 for unknown */
    bool dots_may_group; /* so that 1.234 is in doubt while the mark is unknown */
    enum date_order { DATE_ORDER_UNKNOWN, DAY_FIRST, MONTH_FIRST } date_order;
    bool in_table;
};

/* Learns from one cell what no earlier one showed. */
void spelling_observe_number(struct spelling *spelling, const char *text);
void spelling_observe_date(struct spelling *spelling, const char *text);

/* The mark in a number such as 1,234, which alone could be read in two ways; else 0. */
char spelling_mark_in_doubt(const char *text);

/* Null and empty text both mean absent. */
static inline bool value_absent(const json_t *value)
{
    return !value || json_is_null(value) || (json_is_string(value) && !json_string_length(value));
}

/* Fails with "expected <wanted>, not <the value>". */
bool value_unexpected(const json_t *value, const char *wanted, struct error *err);

/* The index of text among NULL-ended choices, in any letter case; -1 when it fails. */
int value_choose(const char *text, const char *const *choices, struct error *err);

bool value_boolean(const json_t *value, bool *out, struct error *err) MUST_CHECK;
bool value_number(const json_t *value, struct spelling spelling, double *out,
                  struct error *err) MUST_CHECK;

/* A sum such as 0.1 + 0.7 must reach 0.8. */
static inline bool score_reaches(double score, double threshold)
{
    const double rounding = 1e-9;
    return score >= threshold - rounding * fabs(threshold);
}

/* Microseconds since 1970, from a date with an optional time (UTC unless it names an offset) or
 * from Unix seconds or milliseconds. In a table, a spreadsheet's day number is a time too. */
bool value_time(const json_t *value, struct spelling spelling, int64_t *out,
                struct error *err) MUST_CHECK;
/* The day of such a time in UTC, as 2024-08-01; NULL when it fails. The caller frees it. */
char *value_day(const json_t *value, struct spelling spelling, struct error *err);
/* The same, but a month such as 2024-08 stands for its last day. */
char *value_last_day(const json_t *value, struct spelling spelling, struct error *err);
#endif
