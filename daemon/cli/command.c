#include "daemon/cli/command.h"

#include "daemon/base/text.h"
#include "daemon/logs/record/value.h"

const char *const *call_list(const struct invocation *call, const char *option)
{
    static const char *const none[] = {NULL};
    const GPtrArray *values = g_hash_table_lookup(call->given, option);
    return values ? (const char *const *)values->pdata : none;
}

const char *call_text(const struct invocation *call, const char *option)
{
    return call_list(call, option)[0];
}

bool call_has(const struct invocation *call, const char *option)
{
    return call_text(call, option) != NULL;
}

bool call_count(const struct invocation *call, const char *option, size_t least, size_t most,
                size_t *out, struct error *err)
{
    const char *text = call_text(call, option);
    guint64 count;
    if (!text)
        return true;
    if (!g_ascii_string_to_unsigned(text, 10, least, most, &count, NULL))
        return error_set(err, ERR_USAGE, "--%s: expected a whole number from %zu to %zu, not '%s'",
                         option, least, most, text);
    *out = count;
    return true;
}

bool call_number(const struct invocation *call, const char *option, double least, double most,
                 double *out, struct error *err)
{
    const char *text = call_text(call, option);
    if (!text)
        return true;
    double number = text_to_number(text);
    if (!(number >= least && number <= most))
        return error_set(err, ERR_USAGE, "--%s: expected a number from %g to %g, not '%s'", option,
                         least, most, text);
    *out = number;
    return true;
}

bool call_day(const struct invocation *call, const char *option, bool is_end, char **out,
              struct error *err)
{
    const char *text = call_text(call, option);
    if (!text)
        return true;
    json_auto_t *typed = json_string(text);
    *out = typed ? (is_end ? value_last_day : value_day)(typed, (struct spelling){0}, err) : NULL;
    return *out || error_set(err, ERR_USAGE, "--%s: expected a date such as 2024-08-01, not '%s'",
                             option, text);
}
