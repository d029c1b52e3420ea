#include "daemon/analysis/releases.h"

#include <time.h>

#include "daemon/analysis/describe.h"

/* A date without its day or month stands for the middle of what is known. */
static double in_years(const char *released)
{
    struct tm date = {.tm_mon = 6, .tm_mday = 1};
    const char *rest = released ? strptime(released, "%Y", &date) : NULL;
    if (!rest)
        return NAN;
    if ((rest = strptime(rest, "-%m", &date)) && !strptime(rest, "-%d", &date))
        date.tm_mday = 15;
    timegm(&date);
    int year = date.tm_year + 1900;
    return year + date.tm_yday / (g_date_is_leap_year((GDateYear)year) ? 366.0 : 365.0);
}

json_t *releases_trend(const json_t *entries, const struct profile *const *profiles)
{
    size_t count = json_array_size(entries);
    g_autofree struct trend_agent *agents = g_new0(struct trend_agent, count + 1);

    for (size_t i = 0; i < count; i++) {
        const json_t *details = json_object_get(json_array_get(entries, i), "details");
        agents[i] = (struct trend_agent){profiles[i], in_years(json_text_at(details, "released"))};
    }
    struct trend trend = trend_fit(agents, count);
    json_t *described = describe_trend(&trend);
    for (size_t i = 0; !trend.unmeasured && i < count; i++) {
        if (agents[i].used)
            json_array_append(json_array_at(described, "agents"),
                              json_object_get(json_array_get(entries, i), "agent"));
    }
    return described;
}
