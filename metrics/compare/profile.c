#include <math.h>

#include "metrics/compare/profile_data.h"
#include "metrics/measure/measure.h"
#include "metrics/pack.h"
#include "metrics/seed.h"

/* Change it with the layout, or with how the replicates are made. */
#define FORMAT "relix profile 2"

struct metric_set profile_metrics(void)
{
    struct metric_set set;
    for (int m = 0; m < METRIC_COUNT; m++)
        set.has[m] = metric_is_composite(m) || metric_catalog[m].averaged;
    return set;
}

struct profile *profile_new(size_t replicates, size_t place, size_t agents)
{
    struct profile *profile = g_atomic_rc_box_new0(struct profile);
    profile->ranked_by = METRIC_RELIABILITY;
    profile->replicates = replicates;
    profile->place = place;
    profile->agents = agents;
    profile->leads = g_new(struct lead, agents);
    for (size_t other = 0; other < agents; other++)
        profile->leads[other] = (struct lead){NAN, VERDICT_INCONCLUSIVE};
    return profile;
}

struct profile *profile_share(struct profile *profile)
{
    return g_atomic_rc_box_acquire(profile);
}

static void clear_profile(void *data)
{
    struct profile *profile = data;
    g_free(profile->leads);
    for (int m = 0; m < METRIC_COUNT; m++) {
        for (int kind = 0; kind < SERIES_KIND_COUNT; kind++)
            g_free(profile->metrics[m].series[kind]);
    }
}

void profile_free(struct profile *profile)
{
    if (profile != NULL)
        g_atomic_rc_box_release_full(profile, clear_profile);
}

static struct replicated replicated_of(const struct interval_inputs *in)
{
    struct replicated kept = {in->series[0], in->units, in->tasks};
    const double *const series[SERIES_KIND_COUNT] = {in->series, in->smoothed, in->raised};
    for (int kind = 0; kind < SERIES_KIND_COUNT; kind++) {
        if (series[kind] == NULL)
            continue;
        kept.series[kind] = g_new(float, in->replicates);
        for (size_t i = 0; i < in->replicates; i++)
            kept.series[kind][i] = (float)(series[kind][i + 1] - kept.value);
    }
    return kept;
}

struct profile *profile_of(const struct evaluation *evaluation, size_t place, size_t agents)
{
    struct profile *profile = profile_new(evaluation->length - 1, place, agents);
    struct metric_set held = profile_metrics();
    profile->components = measure_components(evaluation);
    profile->partial = composite_is_partial(&profile->components, evaluation->weights);
    profile->precedence = metric_set_size(&profile->components);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (profile->components.has[m])
            profile->basis = seed_with_text(profile->basis, metric_catalog[m].name);
        if (!held.has[m])
            continue;
        struct measure measure = measure_make(evaluation, m);
        if (measure.unmeasured == NULL)
            profile->metrics[m] = replicated_of(&measure.inputs);
        measure_clear(&measure);
    }
    return profile;
}

struct estimate profile_estimate(const struct profile *profile, enum metric metric)
{
    const struct replicated *kept = &profile->metrics[metric];
    size_t length = profile->replicates + 1;
    g_autofree double *storage = g_new(double, length *SERIES_KIND_COUNT);
    double *series[SERIES_KIND_COUNT] = {0};
    for (int kind = 0; kind < SERIES_KIND_COUNT; kind++) {
        if (kept->series[kind] == NULL)
            continue;
        series[kind] = storage + kind * length;
        for (size_t i = 0; i < length; i++)
            series[kind][i] = kept->value + (i > 0 ? kept->series[kind][i - 1] : 0);
    }
    return interval_estimate(&(struct interval_inputs){
        .replicates = profile->replicates,
        .series = series[SERIES_PLAIN],
        .smoothed = series[SERIES_SMOOTHED],
        .raised = series[SERIES_RAISED],
        .min = metric_catalog[metric].min,
        .max = metric_catalog[metric].max,
        .units = kept->units,
        .tasks = kept->tasks,
    });
}

static void put_metric(GString *out, const struct replicated *kept, size_t replicates)
{
    pack_put_real(out, kept->value);
    pack_put_real(out, kept->units);
    pack_put_count(out, kept->tasks);
    for (int kind = 0; kind < SERIES_KIND_COUNT; kind++) {
        pack_put_count(out, kept->series[kind] != NULL);
        if (kept->series[kind] != NULL)
            pack_put_floats(out, kept->series[kind], replicates);
    }
}

static void read_metric(struct pack *in, struct replicated *kept, size_t replicates)
{
    kept->value = pack_real(in);
    kept->units = pack_real(in);
    kept->tasks = pack_count(in, SIZE_MAX);
    for (int kind = 0; kind < SERIES_KIND_COUNT; kind++) {
        if (pack_count(in, 1))
            kept->series[kind] = pack_floats(in, replicates);
    }
}

static void put_leads(GString *out, const struct profile *profile)
{
    pack_put_count(out, profile->agents);
    for (size_t other = 0; other < profile->agents; other++) {
        pack_put_real(out, profile->leads[other].size);
        pack_put_count(out, profile->leads[other].verdict);
    }
}

static void read_leads(struct pack *in, struct profile *profile)
{
    for (size_t other = 0; other < profile->agents; other++) {
        profile->leads[other].size = (float)pack_real(in);
        profile->leads[other].verdict = pack_count(in, VERDICT_WORSE);
    }
}

GBytes *profile_encode(const struct profile *profile)
{
    GString *out = g_string_new(NULL);
    struct metric_set held = profile_metrics(), components = metric_set_components();
    pack_put_count(out, profile->replicates);
    pack_put_count(out, profile->place);
    put_leads(out, profile);
    pack_put_count(out, profile->partial);
    pack_put_count(out, profile->basis);
    pack_put_count(out, profile->precedence);
    pack_put_text(out, profile->unranked);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (components.has[m])
            pack_put_count(out, profile->components.has[m]);
        if (held.has[m])
            put_metric(out, &profile->metrics[m], profile->replicates);
    }
    return pack_seal(out, FORMAT);
}

GBytes *profile_encode_summary(const struct profile *profile)
{
    struct profile summary = *profile;
    for (int m = 0; m < METRIC_COUNT; m++)
        memset(summary.metrics[m].series, 0, sizeof summary.metrics[m].series);
    return profile_encode(&summary);
}

struct profile *profile_decode(const void *bytes, size_t size)
{
    struct pack in = pack_open(bytes, size, FORMAT);
    struct metric_set held = profile_metrics(), components = metric_set_components();
    size_t replicates = pack_count(&in, METHOD_MAX_REPLICATES), place = pack_count(&in, SIZE_MAX);
    struct profile *profile = profile_new(replicates, place, pack_length(&in));
    read_leads(&in, profile);
    profile->partial = pack_count(&in, 1);
    profile->basis = pack_count(&in, UINT64_MAX);
    profile->precedence = pack_count(&in, SIZE_MAX);
    g_autoptr(GStringChunk) text = g_string_chunk_new(RANK_REASON_SIZE);
    const char *unranked = pack_text(&in, text);
    g_strlcpy(profile->unranked, unranked != NULL ? unranked : "", sizeof profile->unranked);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (components.has[m])
            profile->components.has[m] = pack_count(&in, 1);
        if (held.has[m])
            read_metric(&in, &profile->metrics[m], profile->replicates);
    }
    if (pack_done(&in))
        return profile;
    profile_free(profile);
    return NULL;
}
