#include "daemon/runner/perturb/faults.h"

#include <glib.h>

#include "metrics/seed.h"

/* The shares are those of Rabanser et al. */
static const struct fault faults[] = {
    {"timeout", 0.30, 504, .stalls = true, .message = "The request timed out."},
    {"error", 0.25, 500, .message = "The server had an internal error."},
    {"rate_limit", 0.20, 429, .message = "Too many requests. Try again shortly."},
    {"dropped", 0.15, 0, .message = "The connection was reset."},
    {"partial", 0.05, 200, "{\"id\": \"", .breaks_off = true},
    {"invalid", 0.03, 200, "<html><body>Unexpected response</body></html>"},
    {"empty", 0.02, 200, ""},
};

static double uniform(uint64_t seed, const char *purpose)
{
    return (double)(seed_with_text(seed, purpose) >> 11) * 0x1p-53;
}

const struct fault *fault_draw(uint64_t seed, double rate)
{
    double left = uniform(seed, "which");
    size_t i = 0;

    if (uniform(seed, "whether") >= rate)
        return NULL;
    while (i + 1 < G_N_ELEMENTS(faults) && left >= faults[i].share)
        left -= faults[i++].share;
    return &faults[i];
}

char *fault_spoil(const struct fault *fault, const char *result)
{
    if (fault->breaks_off)
        return g_utf8_substring(result, 0, g_utf8_strlen(result, -1) / 2);
    return fault->message ? g_strconcat("Error: ", fault->message, NULL) : g_strdup(fault->body);
}
