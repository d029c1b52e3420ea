#include "metrics/compare/profile_data.h"
#include "metrics/measure/measure.h"
#include "metrics/pack.h"
#include "metrics/seed.h"

/* Change it with the layout, or with how the replicates are made. */
#define FORMAT "relix profile 1"

struct metric_set profile_metrics(void)
{
    struct metric_set set = {0};
    for (int m = 0; metric_is_composite(m); m++)
        set.has[m] = true;
    set.has[METRIC_ACCURACY] = set.has[METRIC_SEVERE_RATE] = set.has[METRIC_COST_PER_RUN] = true;
    return set;
}

struct profile *profile_new(size_t replicates)
{
    struct profile *profile = g_atomic_rc_box_new0(struct profile);
    profile->replicates = replicates;
    return profile;
}

struct profile *profile_share(struct profile *profile)
{
    return g_atomic_rc_box_acquire(profile);
}

static void clear_profile(void *data)
{
    struct profile *profile = data;
    for (int m = 0; m < METRIC_COUNT; m++) {
        for (int layer = 0; layer < LAYER_COUNT; layer++)
            g_free(profile->tracks[m].layers[layer]);
    }
}

void profile_free(struct profile *profile)
{
    if (profile != NULL)
        g_atomic_rc_box_release_full(profile, clear_profile);
}

static struct track track_of(const struct interval_inputs *in)
{
    struct track track = {in->series[0], in->units, in->tasks};
    const double *const series[LAYER_COUNT] = {in->series, in->smoothed, in->raised};
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        if (series[layer] == NULL)
            continue;
        track.layers[layer] = g_new(float, in->replicates);
        for (size_t i = 0; i < in->replicates; i++)
            track.layers[layer][i] = (float)(series[layer][i + 1] - track.value);
    }
    return track;
}

struct profile *profile_of(const struct evaluation *evaluation, const char *unranked)
{
    struct profile *profile = profile_new(evaluation->length - 1);
    struct metric_set kept = profile_metrics();
    profile->components = measure_components(evaluation);
    profile->partial = composite_is_partial(&profile->components, evaluation->weights);
    profile->fullness = metric_set_size(&profile->components);
    g_strlcpy(profile->unranked, unranked != NULL ? unranked : "", sizeof profile->unranked);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (profile->components.has[m])
            profile->basis = seed_with_text(profile->basis, metric_catalog[m].name);
        if (!kept.has[m])
            continue;
        struct measure measure = measure_make(evaluation, m);
        if (measure.unmeasured == NULL)
            profile->tracks[m] = track_of(&measure.inputs);
        measure_clear(&measure);
    }
    return profile;
}

struct estimate profile_estimate(const struct profile *profile, enum metric metric)
{
    const struct track *track = &profile->tracks[metric];
    size_t length = profile->replicates + 1;
    g_autofree double *storage = g_new(double, length *LAYER_COUNT);
    double *series[LAYER_COUNT] = {0};
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        if (track->layers[layer] == NULL)
            continue;
        series[layer] = storage + layer * length;
        for (size_t i = 0; i < length; i++)
            series[layer][i] = track->value + (i > 0 ? track->layers[layer][i - 1] : 0);
    }
    return interval_estimate(&(struct interval_inputs){
        .replicates = profile->replicates,
        .series = series[LAYER_PLAIN],
        .smoothed = series[LAYER_SMOOTHED],
        .raised = series[LAYER_RAISED],
        .min = metric_catalog[metric].min,
        .max = metric_catalog[metric].max,
        .units = track->units,
        .tasks = track->tasks,
    });
}

static void put_track(GString *out, const struct track *track, size_t replicates)
{
    pack_put_real(out, track->value);
    pack_put_real(out, track->units);
    pack_put_count(out, track->tasks);
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        pack_put_count(out, track->layers[layer] != NULL);
        if (track->layers[layer] != NULL)
            pack_put_floats(out, track->layers[layer], replicates);
    }
}

static void read_track(struct pack *in, struct track *track, size_t replicates)
{
    track->value = pack_real(in);
    track->units = pack_real(in);
    track->tasks = pack_count(in, SIZE_MAX);
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        if (pack_count(in, 1))
            track->layers[layer] = pack_floats(in, replicates);
    }
}

GBytes *profile_encode(const struct profile *profile)
{
    GString *out = g_string_new(NULL);
    struct metric_set kept = profile_metrics(), components = metric_set_components();
    pack_put_count(out, profile->replicates);
    pack_put_count(out, profile->partial);
    pack_put_count(out, profile->basis);
    pack_put_count(out, profile->fullness);
    pack_put_text(out, profile->unranked);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (components.has[m])
            pack_put_count(out, profile->components.has[m]);
        if (kept.has[m])
            put_track(out, &profile->tracks[m], profile->replicates);
    }
    return pack_seal(out, FORMAT);
}

struct profile *profile_decode(const void *bytes, size_t size)
{
    struct pack in = pack_open(bytes, size, FORMAT);
    struct metric_set kept = profile_metrics(), components = metric_set_components();
    struct profile *profile = profile_new(pack_count(&in, METHOD_MAX_REPLICATES));
    profile->partial = pack_count(&in, 1);
    profile->basis = pack_count(&in, UINT64_MAX);
    profile->fullness = pack_count(&in, SIZE_MAX);
    g_autoptr(GStringChunk) text = g_string_chunk_new(RANK_REASON_SIZE);
    const char *unranked = pack_text(&in, text);
    g_strlcpy(profile->unranked, unranked != NULL ? unranked : "", sizeof profile->unranked);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (components.has[m])
            profile->components.has[m] = pack_count(&in, 1);
        if (kept.has[m])
            read_track(&in, &profile->tracks[m], profile->replicates);
    }
    if (pack_done(&in))
        return profile;
    profile_free(profile);
    return NULL;
}
