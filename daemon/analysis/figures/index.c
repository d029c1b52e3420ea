#include "daemon/analysis/figures/index.h"

#include <string.h>

#include "daemon/base/text.h"

size_t index_count_results(const struct index *index)
{
    size_t count = 0;
    for (size_t b = 0; b < index->benchmark_count; b++)
        count += index->benchmarks[b].results.count;
    return count;
}

bool index_has_simulated(const struct index *index)
{
    for (size_t b = 0; b < index->benchmark_count; b++) {
        if (results_count_simulated(index->benchmarks[b].results) > 0)
            return true;
    }
    return false;
}

struct index index_without_hidden(const struct index *index, struct arena *arena)
{
    struct benchmark *kept = ARENA_ARRAY(arena, struct benchmark, index->benchmark_count);
    struct untimed_benchmark *untimed =
        ARENA_ARRAY(arena, struct untimed_benchmark, index->untimed_count);
    struct index part = *index;

    part.benchmarks = kept;
    part.untimed = untimed;
    part.benchmark_count = part.untimed_count = 0;
    for (size_t b = 0; b < index->benchmark_count; b++) {
        if (!index->benchmarks[b].hidden)
            kept[part.benchmark_count++] = index->benchmarks[b];
    }
    for (size_t i = 0; i < index->untimed_count; i++) {
        if (!index->untimed[i].hidden)
            untimed[part.untimed_count++] = index->untimed[i];
    }
    return part;
}

static struct results of_agent(struct results results, const char *agent)
{
    const struct result *found = results_find(results, agent);
    return (struct results){found, found != NULL};
}

static bool no_such(const struct index *index, const char *kind, const char *name,
                    const GPtrArray *known, struct error *err)
{
    g_autofree char *hint = text_suggestion_among(name, known);
    return error_set(err, ERR_USAGE, "no result%s has the %s '%s'%s",
                     run_filter_is_set(&index->filter) ? " with runs that pass the filters" : "",
                     kind, name, hint);
}

static bool select_benchmark(struct index *index, const char *name, struct error *err)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();

    for (size_t b = 0; b < index->benchmark_count; b++) {
        if (strcmp(index->benchmarks[b].name, name) == 0) {
            index->benchmarks += b;
            index->benchmark_count = 1;
            index->overall.results.count = index->untimed_count = 0;
            return true;
        }
        g_ptr_array_add(known, (char *)index->benchmarks[b].name);
    }
    for (size_t i = 0; i < index->untimed_count; i++) {
        if (strcmp(index->untimed[i].name, name) == 0)
            return error_set(err, ERR_USAGE,
                             "no run of '%s' is known to lie in the period; runs with no "
                             "%s: %zu",
                             name, run_filter_needs(&index->filter), index->untimed[i].runs);
    }
    return no_such(index, "benchmark", name, known, err);
}

static bool select_agent(struct index *index, const char *name, struct arena *arena,
                         struct error *err)
{
    struct benchmark *narrowed = ARENA_ARRAY(arena, struct benchmark, index->benchmark_count);
    g_autoptr(GPtrArray) known = g_ptr_array_new();

    for (size_t b = 0; b < index->benchmark_count; b++) {
        narrowed[b] = index->benchmarks[b];
        for (size_t i = 0; i < narrowed[b].results.count; i++)
            g_ptr_array_add(known, (char *)narrowed[b].results.items[i].agent);
        narrowed[b].results = of_agent(narrowed[b].results, name);
    }
    index->benchmarks = narrowed;
    index->overall.results = of_agent(index->overall.results, name);
    return index_count_results(index) > 0 || no_such(index, "agent", name, known, err);
}

bool index_select(const struct index *index, const char *benchmark, const char *agent,
                  struct index *part, struct arena *arena, struct error *err)
{
    *part = *index;
    return (!benchmark || select_benchmark(part, benchmark, err)) &&
           (!agent || select_agent(part, agent, arena, err));
}

struct release_trend release_trend_fit(struct results results,
                                       const struct profile *const *profiles, struct arena *arena)
{
    g_autofree struct trend_agent *agents = g_new0(struct trend_agent, results.count + 1);
    const char **used = ARENA_ARRAY(arena, const char *, results.count), **next = used;

    for (size_t i = 0; i < results.count; i++)
        agents[i] =
            (struct trend_agent){profiles[i], agent_release_year(&results.items[i].details)};
    struct trend fit = trend_fit(agents, results.count);
    for (size_t i = 0; !fit.unmeasured && i < results.count; i++) {
        if (agents[i].used)
            *next++ = results.items[i].agent;
    }
    return (struct release_trend){fit, used};
}
