#include "daemon/analysis/compute/overall_figures.h"

#include "daemon/analysis/stored/layouts.h"

struct overall_builder {
    GArray *entries;
    GHashTable *results; /* from an agent's name to a GPtrArray of its results */
};

static void clear_entry(void *item)
{
    profile_free((struct profile *)((struct overall_entry *)item)->profile);
}

struct overall_builder *overall_builder_new(void)
{
    struct overall_builder *builder = g_new(struct overall_builder, 1);
    *builder = (struct overall_builder){
        g_array_new(FALSE, FALSE, sizeof(struct overall_entry)),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    g_array_set_clear_func(builder->entries, clear_entry);
    return builder;
}

void overall_builder_free(struct overall_builder *builder)
{
    g_array_unref(builder->entries);
    g_hash_table_unref(builder->results);
    g_free(builder);
}

void overall_builder_add(struct overall_builder *builder, const struct result *result,
                         struct profile *profile, int64_t id)
{
    struct overall_entry entry = {result->agent, result->benchmark, profile, id};
    g_array_append_val(builder->entries, entry);
    if (!g_hash_table_contains(builder->results, result->agent))
        g_hash_table_insert(builder->results, (char *)result->agent, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(builder->results, result->agent), (void *)result);
}

/* Only what holds on all its benchmarks. */
static json_t *common_details(const GPtrArray *parts)
{
    const struct result *first = parts->pdata[0];
    json_t *common = json_copy((json_t *)first->details.all), *value;
    const char *key;
    void *next;

    for (size_t i = 1; i < parts->len; i++) {
        const struct result *part = parts->pdata[i];
        json_object_foreach_safe (common, next, key, value) {
            if (!json_equal(value, json_object_get(part->details.all, key)))
                json_object_del(common, key);
        }
    }
    return common;
}

static void add_runs(struct run_counts *sum, const struct run_counts *runs)
{
    sum->total += runs->total;
    sum->graded += runs->graded;
    sum->error += runs->error;
    sum->excluded += runs->excluded;
    sum->pending += runs->pending;
}

static void inherit(struct result *mean, const GPtrArray *parts, struct arena *arena)
{
    g_autoptr(GPtrArray) adjustments = g_ptr_array_new();

    for (size_t i = 0; i < parts->len; i++) {
        const struct result *part = parts->pdata[i];
        mean->simulated |= part->simulated;
        if (!g_strv_contains(mean->benchmarks, part->benchmark))
            continue;
        add_runs(&mean->runs, &part->runs);
        for (const char *const *note = part->adjustments; *note; note++)
            g_ptr_array_add(adjustments,
                            (char *)arena_printf(arena, "%s: %s", part->benchmark, *note));
    }
    mean->adjustments = arena_texts(arena, adjustments);
    mean->details = agent_details_of(arena_json(arena, common_details(parts)));
}

static struct result result_of(const struct overall_agent *agent, const struct rank *rank,
                               struct arena *arena)
{
    const char **benchmarks = ARENA_ARRAY(arena, const char *, agent->benchmark_count);
    struct result mean = {
        .agent = agent->agent,
        .benchmarks = benchmarks,
        .left_out = agent->left_out,
        .left_out_count = agent->left_out_count,
        .rank = *rank,
        .tasks = agent->tasks,
        .components = agent->components,
        .partial = agent->partial,
        .reported = profile_metrics(),
    };
    for (size_t i = 0; i < agent->benchmark_count; i++)
        benchmarks[i] = agent->benchmarks[i];
    memcpy(mean.metrics, agent->metrics, sizeof mean.metrics);
    return mean;
}

bool overall_builder_finish(const struct overall_builder *builder, profile_loader *load,
                            void *context, struct overall_figures *out, struct arena *arena)
{
    struct overall *overall = overall_new((const struct overall_entry *)builder->entries->data,
                                          builder->entries->len, load, context);
    if (!overall)
        return false;
    g_autofree const struct profile **profiles = g_new(const struct profile *, overall->count + 1);
    g_autofree struct result *means = g_new(struct result, overall->count + 1);

    *out = (struct overall_figures){{means, overall->count}};
    for (size_t i = 0; i < overall->count; i++) {
        size_t place = overall->ranking->order[i];
        means[i] = result_of(&overall->agents[place], &overall->ranking->ranks[place], arena);
        inherit(&means[i], g_hash_table_lookup(builder->results, means[i].agent), arena);
        profiles[i] = overall->agents[place].profile;
    }
    out->trend = release_trend_fit(out->results, profiles, arena);
    codec_keep(layout_overall, out, arena);
    overall_free(overall);
    return true;
}
