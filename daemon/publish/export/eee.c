#include "daemon/publish/export/eee.h"

#include <glib.h>
#include <string.h>

#include "daemon/base/digest.h"
#include "daemon/publish/views/figure.h"

#define INTERVAL_METHOD "Bayesian bootstrap over tasks"
enum { LONGEST_FOLDER = 100 };

const char *const eee_relationships[] = {"first_party", "third_party", "collaborative", "other",
                                         NULL};

/* The format allows only text in its free-form objects, so anything else goes in as JSON. */
static void set_as_text(json_t *object, const char *key, const json_t *value)
{
    if (!value || json_is_null(value))
        return;
    g_autofree char *text = json_to_plain_text(value);
    json_object_set_new(object, key, json_string(text));
}

static void copy_as_text(json_t *to, const json_t *from, const char *const *keys)
{
    for (; *keys; keys++)
        set_as_text(to, *keys, json_object_get(from, *keys));
}

static const char *model_name(const json_t *result)
{
    const char *model = json_text_at(json_object_get(result, "details"), "model");
    return model ? model : json_text_at(result, "agent");
}

/* developer/model */
static char *model_id(const json_t *result)
{
    const char *provider = json_text_at(json_object_get(result, "details"), "provider");
    if (strchr(model_name(result), '/'))
        return g_strdup(model_name(result));
    return g_strconcat(provider ? provider : "unknown", "/", model_name(result), NULL);
}

static json_t *describe_model(const json_t *result, const char *id)
{
    json_t *details = json_object_get(result, "details"), *more = json_object(), *value;
    const char *key;

    json_object_foreach (details, key, value)
        set_as_text(more, key, value);
    copy_as_text(more, result, (const char *[]){"agent", "simulated", NULL});
    json_object_update_new(
        more, json_pack("{ss, ss}", "deployment_type", "unknown", "model_availability", "unknown"));
    return json_pack("{ss, ss, ss*, so}", "name", model_name(result), "id", id, "developer",
                     json_text_at(details, "provider"), "additional_details", more);
}

static json_t *describe_bound(double bound)
{
    return isfinite(bound) ? json_real(bound) : json_string(bound < 0 ? "-Infinity" : "Infinity");
}

/* The format gives all of pass_at_1, pass_at_2... one id, with k as a parameter. */
static json_t *metric_id(const struct metric_info *metric)
{
    if (!metric->k)
        return json_string(metric->name);
    return json_sprintf("%.*s_k", (int)(strrchr(metric->name, '_') - metric->name), metric->name);
}

static json_t *describe_metric(const struct metric_info *metric)
{
    const char *unit = metric_is_share(metric) ? "proportion" : "points";

    return json_pack("{so, ss, ss, ss, so*, sb, ss, so, so, s{ss}}", "metric_id", metric_id(metric),
                     "metric_name", metric->title, "evaluation_description", metric->explanation,
                     "metric_unit", metric->unit ? metric->unit : unit, "metric_parameters",
                     metric->k ? json_pack("{si}", "k", metric->k) : NULL, "lower_is_better",
                     metric->better == BETTER_LOWER, "score_type", "continuous", "min_score",
                     describe_bound(metric->min), "max_score", describe_bound(metric->max),
                     "additional_details", "better", metric_better_names[metric->better]);
}

/* What is not finite is left out, as the format has no way to write it. */
static json_t *describe_uncertainty(const json_t *estimate, const json_t *method)
{
    double low = json_number_at(estimate, "low"), high = json_number_at(estimate, "high");
    double se = json_number_at(estimate, "se");
    json_t *interval = NULL, *error = NULL;

    if (isfinite(low) && isfinite(high))
        interval =
            json_pack("{sf, sf, sO, ss}", "lower", low, "upper", high, "confidence_level",
                      json_object_get(method, "confidence_level"), "method", INTERVAL_METHOD);
    if (isfinite(se))
        error = json_pack("{sf, ss}", "value", se, "method", INTERVAL_METHOD);
    return json_pack("{so*, so*, sO, sO}", "confidence_interval", interval, "standard_error", error,
                     "num_samples", json_object_get(estimate, "tasks"), "num_bootstrap_samples",
                     json_object_get(method, "replicates"));
}

/* What a reader must know before setting the figure beside another. */
static json_t *describe_caveats(const json_t *result, enum metric metric)
{
    json_t *caveats = json_object();
    if (json_array_size(json_object_get(result, "adjustments")) > 0)
        copy_as_text(caveats, result, (const char *[]){"adjustments", NULL});
    if (metric == METRIC_RELIABILITY)
        copy_as_text(caveats, result, (const char *[]){"partial", "components", "unranked", NULL});
    if (json_object_size(caveats) == 0)
        g_clear_pointer(&caveats, json_decref);
    return caveats;
}

static json_t *describe_scores(const json_t *result, const json_t *method)
{
    const char *benchmark = json_text_at(result, "benchmark");
    json_t *scores = json_array();

    for (int m = 0; m < METRIC_COUNT; m++) {
        const struct metric_info *metric = &metric_catalog[m];
        const json_t *estimate = estimate_in(result, m);
        if (!estimate)
            continue;
        json_array_append_new(
            scores, json_pack("{so, ss, s{ss, ss}, so, s{sO, so, so*}}", "evaluation_result_id",
                              json_sprintf("%s/%s", benchmark, metric->name), "evaluation_name",
                              benchmark, "source_data", "dataset_name", benchmark, "source_type",
                              "other", "metric_config", describe_metric(metric), "score_details",
                              "score", json_object_get(estimate, "value"), "uncertainty",
                              describe_uncertainty(estimate, method), "details",
                              describe_caveats(result, m)));
    }
    return scores;
}

static json_t *describe_source(const struct eee_source *source, const json_t *result)
{
    json_t *more = json_object();
    copy_as_text(more, result, (const char *[]){"tasks", "runs", NULL});
    return json_pack("{ss*, ss, ss, ss*, ss, so}", "source_name", source->title, "source_type",
                     "evaluation_run", "source_organization_name", source->organization,
                     "source_organization_url", source->url, "evaluator_relationship",
                     source->relationship, "additional_details", more);
}

static json_t *describe_library(json_t *method)
{
    json_t *more = json_object(), *value;
    const char *key;

    json_object_foreach (method, key, value)
        set_as_text(more, key, value);
    return json_pack("{ss, ss, so}", "name", PACKAGE_NAME, "version", PACKAGE_VERSION,
                     "additional_details", more);
}

json_t *eee_record(const json_t *index, const json_t *result, const struct eee_source *source)
{
    g_autoptr(GDateTime) made =
        g_date_time_new_from_iso8601(json_text_at(index, "generated_at"), NULL);
    g_autofree char *seconds = g_strdup_printf("%" G_GINT64_FORMAT, g_date_time_to_unix(made));
    g_autofree char *id = model_id(result);
    json_t *method = json_object_get(index, "method");

    /* The id names the agent, not the model, which several agents may share. */
    return json_pack("{ss, so, ss, so, so, so, so}", "schema_version", "0.3.0", "evaluation_id",
                     json_sprintf("%s/%s/%s", json_text_at(result, "benchmark"),
                                  json_text_at(result, "agent"), seconds),
                     "retrieved_timestamp", seconds, "source_metadata",
                     describe_source(source, result), "eval_library", describe_library(method),
                     "model_info", describe_model(result, id), "evaluation_results",
                     describe_scores(result, method));
}

/* Names may meet in one folder, since the file's own name tells them apart. */
static void append_folder(GString *path, const char *name)
{
    g_autofree char *folder = g_strndup(*name ? name : "unknown", LONGEST_FOLDER);
    char *last = folder + strlen(folder) - 1;

    g_strcanon(folder, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-_", '_');
    if (*folder == '.')
        *folder = '_';
    if (*last == '.')
        *last = '_';
    g_string_append_printf(path, "%s/", folder);
}

char *eee_path(const json_t *result)
{
    json_auto_t *names =
        json_pack("[ss]", json_text_at(result, "benchmark"), json_text_at(result, "agent"));
    g_autofree char *hex = digest_json(names), *id = model_id(result);
    g_auto(GStrv) developer_and_model = g_strsplit(id, "/", 2);
    GString *path = g_string_new("data/");

    append_folder(path, json_text_at(result, "benchmark"));
    append_folder(path, developer_and_model[0]);
    append_folder(path, developer_and_model[1]);
    /* The format asks for a UUID of version 4. */
    g_string_append_printf(path, "%.8s-%.4s-4%.3s-8%.3s-%.12s.json", hex, hex + 8, hex + 13,
                           hex + 17, hex + 20);
    return g_string_free(path, FALSE);
}
