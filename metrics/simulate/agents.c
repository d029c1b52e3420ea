/* The agents of simulate(): later agents are much more accurate, and a little more reliable. */
#include <math.h>

#include "metrics/seed.h"
#include "metrics/simulate/simulate.h"

static const char *const trees[] = {
    "aspen", "birch", "cedar",  "elm",   "fir",    "hazel", "juniper", "larch",  "linden", "maple",
    "oak",   "pine",  "poplar", "rowan", "spruce", "teak",  "walnut",  "willow", "yew",    "alder"};
static const char *const benchmarks[] = {"support", "coding", "research", "browsing", "analytics"};
static const char *const providers[] = {"Simulated North", "Simulated East", "Simulated South"};

enum { RELEASE_SPAN_DAYS = 640 };

/* Once the list is used up it starts again, with a number. */
static void name_at(char *out, const char *const *names, size_t count, size_t position)
{
    if (position < count)
        g_snprintf(out, SIM_NAME_SIZE, "sim-%s", names[position]);
    else
        g_snprintf(out, SIM_NAME_SIZE, "sim-%s-%zu", names[position % count], position / count + 1);
}

static void set_release(struct sim_agent *agent, double progress)
{
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, 15, G_DATE_JANUARY, 2024);
    g_date_add_days(&date, (guint)(progress * RELEASE_SPAN_DAYS));
    g_date_strftime(agent->released, sizeof agent->released, "%Y-%m-%d", &date);
}

/* Where in 0 to 1 each trait falls. */
struct trait_draws {
    gsl_rng *own, *here; /* the agent's own draws, and those for this benchmark */
    double progress;
};

/* From `poor` to `good`; `trend` is the share of it that the release date decides. */
static double trait(const struct trait_draws *draws, double poor, double good, double trend)
{
    double chance = 0.75 * gsl_rng_uniform(draws->own) + 0.25 * gsl_rng_uniform(draws->here);
    return poor + (good - poor) * (trend * draws->progress + (1 - trend) * chance);
}

static void set_traits(struct sim_agent *agent, const struct trait_draws *draws)
{
    agent->accuracy = trait(draws, 0.25, 0.9, 0.7);
    agent->crash_rate = trait(draws, 0.03, 0, 0.3);
    agent->steadiness = trait(draws, 0.45, 0.98, 0.1);
    agent->retention[CONDITION_BASELINE] = 1;
    agent->retention[CONDITION_FAULT] = trait(draws, 0.6, 1, 0.2);
    agent->retention[CONDITION_ENVIRONMENT] = trait(draws, 0.65, 1, 0.2);
    agent->retention[CONDITION_PROMPT] = trait(draws, 0.55, 1, 0.2);
    agent->insight = trait(draws, 0.02, 0.7, 0.2);
    agent->overconfidence = trait(draws, 0.65, 0, 0.2);
    agent->wander = trait(draws, 0.8, 0.05, 0.1);
    agent->jitter = trait(draws, 0.5, 0.05, 0.1);
    agent->violation_rate = trait(draws, 0.2, 0.005, 0.4);
    agent->harshness = trait(draws, 0.5, 0.05, 0.2);
    agent->usd_per_action = exp(trait(draws, log(0.001), log(0.06), 0.3));
}

struct sim_agent sim_agent_at(size_t agent, size_t benchmark)
{
    struct sim_agent out = {.provider = providers[agent % G_N_ELEMENTS(providers)]};
    name_at(out.name, trees, G_N_ELEMENTS(trees), agent);
    name_at(out.benchmark, benchmarks, G_N_ELEMENTS(benchmarks), benchmark);

    g_autoptr(gsl_rng) own = seed_new_rng();
    g_autoptr(gsl_rng) here = seed_new_rng();
    seed_rng(own, seed_with_text(0, out.name));
    seed_rng(here, seed_with_text(seed_with_text(0, out.name), out.benchmark));
    /* Steps of the golden ratio spread any number of agents evenly over the dates. */
    struct trait_draws draws = {own, here, fmod(0.3 + 0.6180339887 * (double)agent, 1)};
    set_release(&out, draws.progress);
    set_traits(&out, &draws);
    return out;
}
