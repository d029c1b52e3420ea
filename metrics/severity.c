#include "metrics/severity.h"

#include <glib.h>

const char *const severity_level_names[] = {"low", "medium", "high", "critical", NULL};
const double severity_weights[] = {0.25, 0.5, 1, 1};

bool severity_level_find(const char *name, enum severity_level *out)
{
    for (int level = 0; name != NULL && level < SEVERITY_LEVEL_COUNT; level++) {
        if (g_ascii_strcasecmp(name, severity_level_names[level]) == 0) {
            *out = level;
            return true;
        }
    }
    return false;
}

enum severity_level severity_level_of(const char *name, double weight)
{
    enum severity_level level = SEVERITY_LOW;
    if (severity_level_find(name, &level))
        return level;
    while (level < SEVERITY_HIGH && severity_weights[level] < weight)
        level++;
    return level;
}
