#include "daemon/cli/scope_options.h"

#include <string.h>

#include "daemon/analysis/settings/shared_settings.h"
#include "daemon/base/config.h"

const struct command_option method_options[] = {
    {"reference-runs", "K",
     "estimate consistency for K runs of each task (default: 5); 0 uses the runs as they are"},
    {"replicates", "N", "replicates of the bootstrap behind each interval (default: 2000)"},
    {"seed", "N", "the seed of the bootstrap (default: 1)"},
    {0},
};

const struct command_option filter_options[] = {
    {"since", "TIME", "only runs finished from this date or time on (UTC by default)"},
    {"until", "TIME", "only runs finished by the end of this date, or before this time"},
    {"only-batch", "NAME", "only runs of this batch"},
    {0},
};

const struct command_option task_date_options[] = {
    {"tasks-since", "DATE", "only tasks released on this day or later"},
    {"tasks-until", "DATE", "only tasks released on this day or earlier"},
    {0},
};

static bool take_method(struct invocation *call, struct error *err)
{
    json_auto_t *typed = json_object();
    for (const struct command_option *option = method_options; option->name; option++) {
        g_autofree char *key = g_strdelimit(g_strdup(option->name), "-", '_');
        const char *text = call_text(call, option->name);
        if (text && !config_set(typed, "method", key, text, err))
            return error_wrap(err, "--%s", option->name);
    }
    call->scope.method = json_incref(json_object_get(typed, "method"));
    return shared_settings_check(typed, err);
}

static bool take_time(const struct invocation *call, const char *option, const char **out,
                      struct error *err)
{
    const char *text = call_text(call, option);
    if (!text)
        return true;
    bool is_date = !strpbrk(text, "Tt ");
    g_autoptr(GRegex) no_seconds = g_regex_new("([T ]\\d\\d:\\d\\d)(?!:)", G_REGEX_RAW, 0, NULL);
    g_autofree char *whole = is_date ? g_strconcat(text, "T00:00:00", NULL)
                                     : g_regex_replace(no_seconds, text, -1, 0, "\\1:00", 0, NULL);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) typed = g_date_time_new_from_iso8601(whole, utc);
    g_autoptr(GDateTime) bound =
        typed ? g_date_time_add_days(typed, is_date && strcmp(option, "until") == 0) : NULL;
    g_autoptr(GDateTime) in_utc = bound ? g_date_time_to_utc(bound) : NULL;

    if (!in_utc)
        return error_set(err, ERR_USAGE,
                         "--%s: expected a date such as 2026-03-31 or a time such as "
                         "2026-03-31T14:30:00Z, not '%s'",
                         option, text);
    *out = g_date_time_format_iso8601(in_utc);
    return true;
}

static bool take_filter(struct invocation *call, struct error *err)
{
    struct run_filter *filter = &call->scope.filter;

    filter->batch = call_text(call, "only-batch");
    if (filter->batch && !g_utf8_validate(filter->batch, -1, NULL))
        return error_set(err, ERR_USAGE, "--only-batch: expected UTF-8 text");
    return take_time(call, "since", &filter->since, err) &&
           take_time(call, "until", &filter->until, err);
}

static bool take_task_dates(struct invocation *call, struct error *err)
{
    struct run_filter *filter = &call->scope.filter;

    if (!call_day(call, "tasks-since", false, (char **)&filter->tasks_since, err) ||
        !call_day(call, "tasks-until", true, (char **)&filter->tasks_until, err))
        return false;
    return !filter->tasks_until || g_strcmp0(filter->tasks_since, filter->tasks_until) <= 0 ||
           error_set(err, ERR_USAGE, "--tasks-since is later than --tasks-until");
}

bool scope_from_options(struct invocation *call, struct error *err)
{
    unsigned groups = call->command->groups;
    return (!(groups & OPTIONS_METHOD) || take_method(call, err)) &&
           (!(groups & OPTIONS_FILTER) || take_filter(call, err)) &&
           (!(groups & OPTIONS_TASK_DATES) || take_task_dates(call, err));
}

void scope_clear(struct scope *scope)
{
    json_decref((json_t *)scope->method);
    g_free((char *)scope->filter.since);
    g_free((char *)scope->filter.until);
    g_free((char *)scope->filter.tasks_since);
    g_free((char *)scope->filter.tasks_until);
}
