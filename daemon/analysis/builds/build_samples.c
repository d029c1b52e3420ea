#include "daemon/analysis/builds/build_samples.h"

#include "embedded.h"

/* The result's sample is read after the listing, and may hold runs of a build that came between.
 * So once there is such a build, the first must count as changed. */
static struct build_listing mark_as_pooled(struct build_listing listing, struct arena *arena)
{
    struct listed_build *only = ARENA_ARRAY(arena, struct listed_build, 1);
    *only = listing.items[0];
    only->digest = arena_printf(arena, "%s pooled", only->digest);
    return (struct build_listing){only, 1};
}

struct build_sampler build_sampler_new(struct build_listing listing, struct build_listing earlier,
                                       bool all_runs, struct arena *arena)
{
    g_autoptr(GHashTable) digests = g_hash_table_new(g_str_hash, g_str_equal);
    struct build_sampler sampler = {
        listing, all_runs && listing.count == 1,
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)sample_builder_free)};

    if (sampler.is_pooled) {
        sampler.listing = mark_as_pooled(listing, arena);
        return sampler;
    }
    for (size_t i = 0; i < earlier.count; i++)
        g_hash_table_insert(digests, (char *)earlier.items[i].name,
                            (char *)earlier.items[i].digest);
    for (size_t i = 0; i < listing.count; i++) {
        const struct listed_build *build = &listing.items[i];
        if (g_strcmp0(g_hash_table_lookup(digests, build->name), build->digest) != 0)
            g_hash_table_insert(sampler.builders, (char *)build->name, sample_builder_new());
    }
    return sampler;
}

void build_sampler_clear(struct build_sampler *sampler)
{
    g_clear_pointer(&sampler->builders, g_hash_table_unref);
}

struct run_choice build_sampler_choice(const struct build_sampler *sampler, struct arena *arena)
{
    guint count;
    g_autofree void **names = g_hash_table_get_keys_as_array(sampler->builders, &count);
    const char **kept = ARENA_ARRAY(arena, const char *, count);

    memcpy(kept, names, count * sizeof *names);
    return (struct run_choice){.builds = count > 0 ? kept : NULL};
}

void build_sampler_add(const struct run *run, struct run_origin origin, void *context)
{
    const struct build_sampler *sampler = context;
    struct sample_builder *builder =
        origin.build ? g_hash_table_lookup(sampler->builders, origin.build) : NULL;
    if (builder)
        sample_builder_add(builder, run);
}

static bool save_one(PGconn *db, const struct run_query *result, const char *name,
                     struct sample_builder *builder, struct error *err)
{
    struct sample *sample = sample_builder_finish(builder);
    g_autoptr(GBytes) bytes = sample_encode(sample);

    sample_free(sample);
    g_autoptr(PGresult) saved =
        db_query_binary(db, sql_builds_save_sample, DB_ARGS(result->benchmark, result->agent, name),
                        (GBytes *[]){bytes, NULL}, err);
    return saved != NULL;
}

bool build_sampler_save(struct build_sampler *sampler, PGconn *db, const struct run_query *result,
                        struct error *err)
{
    json_auto_t *kept = json_array();
    void *builder;

    for (size_t i = 0; !sampler->is_pooled && i < sampler->listing.count; i++) {
        const char *name = sampler->listing.items[i].name;
        json_array_append_new(kept, json_string(name));
        if (g_hash_table_steal_extended(sampler->builders, name, NULL, &builder) &&
            !save_one(db, result, name, builder, err))
            return false;
    }
    g_autofree char *names = json_to_text(kept);
    return db_run(db, sql_builds_drop_samples, DB_ARGS(result->benchmark, result->agent, names),
                  err);
}

struct sample *build_sample_load(PGconn *db, const char *benchmark, const char *agent,
                                 const char *name, struct error *err)
{
    g_autoptr(PGresult) row =
        db_query_binary(db, sql_builds_load_sample, DB_ARGS(benchmark, agent, name), NULL, err);
    struct sample *sample =
        row ? sample_decode(PQgetvalue(row, 0, 0), (size_t)PQgetlength(row, 0, 0)) : NULL;

    if (row && !sample)
        error_set(err, ERR_DATABASE, "the stored figures of %s are damaged", benchmark);
    return sample;
}
