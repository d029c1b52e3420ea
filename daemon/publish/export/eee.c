#include "daemon/publish/export/eee.h"

#include <glib.h>
#include <string.h>

#include "daemon/base/digest.h"
#include "daemon/publish/data/describe.h"
#include "daemon/publish/views/figure.h"

#define INTERVAL_METHOD "Bayesian bootstrap over tasks"
enum { LONGEST_FOLDER = 100 };

const char *const eee_relationships[] = {"first_party", "third_party", "collaborative", "other",
                                         NULL};

/* The format allows only text in its free-form objects, so anything else goes in as JSON. */
static json_t *members_as_text(const json_t *object)
{
    json_t *texts = json_object(), *value;
    const char *key;

    json_object_foreach ((json_t *)object, key, value) {
        g_autofree char *text = json_to_plain_text(value);
        if (!json_is_null(value))
            json_object_set_new(texts, key, json_string(text));
    }
    return texts;
}

/* The same, taking over the object. */
static json_t *as_texts(json_t *object)
{
    json_auto_t *taken = object;
    return members_as_text(taken);
}

static const char *model_name(const struct result *result)
{
    return result->details.model ?: result->agent;
}

/* developer/model */
static char *model_id(const struct result *result)
{
    const char *provider = result->details.provider;
    if (strchr(model_name(result), '/'))
        return g_strdup(model_name(result));
    return g_strconcat(provider ? provider : "unknown", "/", model_name(result), NULL);
}

static json_t *describe_model(const struct result *result, const char *id)
{
    json_t *more = members_as_text(result->details.all);

    json_object_update_new(more, as_texts(json_pack("{ss, sb}", "agent", result->agent, "simulated",
                                                    result->simulated)));
    json_object_update_new(
        more, json_pack("{ss, ss}", "deployment_type", "unknown", "model_availability", "unknown"));
    return json_pack("{ss, ss, ss*, so}", "name", model_name(result), "id", id, "developer",
                     result->details.provider, "additional_details", more);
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
static json_t *describe_uncertainty(const struct estimate *estimate, const struct method *method)
{
    double low = estimate->low, high = estimate->high, se = estimate->se;
    json_t *interval = NULL, *error = NULL;

    if (isfinite(low) && isfinite(high))
        interval = json_pack("{sf, sf, sf, ss}", "lower", low, "upper", high, "confidence_level",
                             CONFIDENCE_LEVEL, "method", INTERVAL_METHOD);
    if (isfinite(se))
        error = json_pack("{sf, ss}", "value", se, "method", INTERVAL_METHOD);
    return json_pack("{so*, so*, sI, si}", "confidence_interval", interval, "standard_error", error,
                     "num_samples", (json_int_t)estimate->tasks, "num_bootstrap_samples",
                     method->replicates);
}

/* What a reader must know before setting the figure beside another. */
static json_t *describe_caveats(const struct result *result, enum metric metric)
{
    json_auto_t *caveats = json_object();
    if (result->adjustments[0])
        json_object_set_new(caveats, "adjustments", json_texts(result->adjustments));
    if (metric == METRIC_RELIABILITY)
        json_object_update_new(caveats,
                               json_pack("{sb, so, ss*}", "partial", result->partial, "components",
                                         describe_metric_set(&result->components), "unranked",
                                         result_is_ranked(result) ? NULL : result->rank.unranked));
    return json_object_size(caveats) > 0 ? members_as_text(caveats) : NULL;
}

static json_t *describe_scores(const struct result *result, const struct method *method)
{
    const char *benchmark = result->benchmark;
    json_t *scores = json_array();

    for (int m = 0; m < METRIC_COUNT; m++) {
        const struct metric_info *metric = &metric_catalog[m];
        const struct estimate *estimate = &result->metrics[m];
        if (estimate->unmeasured)
            continue;
        json_array_append_new(
            scores,
            json_pack("{so, ss, s{ss, ss}, so, s{sf, so, so*}}", "evaluation_result_id",
                      json_sprintf("%s/%s", benchmark, metric->name), "evaluation_name", benchmark,
                      "source_data", "dataset_name", benchmark, "source_type", "other",
                      "metric_config", describe_metric(metric), "score_details", "score",
                      estimate->value, "uncertainty", describe_uncertainty(estimate, method),
                      "details", describe_caveats(result, m)));
    }
    return scores;
}

static json_t *describe_source(const struct eee_source *source, const struct result *result)
{
    json_t *more = as_texts(json_pack("{sI, so}", "tasks", (json_int_t)result->tasks, "runs",
                                      describe_counts(&result->runs)));
    return json_pack("{ss*, ss, ss, ss*, ss, so}", "source_name", source->title, "source_type",
                     "evaluation_run", "source_organization_name", source->organization,
                     "source_organization_url", source->url, "evaluator_relationship",
                     source->relationship, "additional_details", more);
}

static json_t *describe_library(const struct method *method)
{
    json_t *more = as_texts(describe_method(method));
    return json_pack("{ss, ss, so}", "name", PACKAGE_NAME, "version", PACKAGE_VERSION,
                     "additional_details", more);
}

json_t *eee_record(const struct index *index, const struct result *result,
                   const struct eee_source *source)
{
    g_autoptr(GDateTime) made = g_date_time_new_from_iso8601(index->generated_at, NULL);
    g_autofree char *seconds = g_strdup_printf("%" G_GINT64_FORMAT, g_date_time_to_unix(made));
    g_autofree char *id = model_id(result);
    const struct method *method = &index->method;

    /* The id names the agent, not the model, which several agents may share. */
    return json_pack("{ss, so, ss, so, so, so, so}", "schema_version", "0.3.0", "evaluation_id",
                     json_sprintf("%s/%s/%s", result->benchmark, result->agent, seconds),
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

char *eee_path(const struct result *result)
{
    json_auto_t *names = json_pack("[ss]", result->benchmark, result->agent);
    g_autofree char *hex = digest_json(names), *id = model_id(result);
    g_auto(GStrv) developer_and_model = g_strsplit(id, "/", 2);
    GString *path = g_string_new("data/");

    append_folder(path, result->benchmark);
    append_folder(path, developer_and_model[0]);
    append_folder(path, developer_and_model[1]);
    /* The format asks for a UUID of version 4. */
    g_string_append_printf(path, "%.8s-%.4s-4%.3s-8%.3s-%.12s.json", hex, hex + 8, hex + 13,
                           hex + 17, hex + 20);
    return g_string_free(path, FALSE);
}
