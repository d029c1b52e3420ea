#include "daemon/analysis/figures/agent_details.h"

#include <glib.h>
#include <time.h>

struct agent_details agent_details_of(const json_t *all)
{
    return (struct agent_details){all,
                                  json_text_at(all, "model"),
                                  json_text_at(all, "provider"),
                                  json_text_at(all, "scaffold"),
                                  json_text_at(all, "released"),
                                  json_text_at(all, "cutoff")};
}

bool agent_is_simulated(const struct agent_details *details)
{
    return g_strcmp0(details->scaffold, "simulated") == 0;
}

/* A date without its day or month stands for the middle of what is known. */
double agent_release_year(const struct agent_details *details)
{
    struct tm date = {.tm_mon = 6, .tm_mday = 1};
    const char *rest = details->released ? strptime(details->released, "%Y", &date) : NULL;
    if (!rest)
        return NAN;
    if ((rest = strptime(rest, "-%m", &date)) && !strptime(rest, "-%d", &date))
        date.tm_mday = 15;
    timegm(&date);
    int year = date.tm_year + 1900;
    return year + date.tm_yday / (g_date_is_leap_year((GDateYear)year) ? 366.0 : 365.0);
}
