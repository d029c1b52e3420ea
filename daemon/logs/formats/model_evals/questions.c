#include "daemon/logs/formats/model_evals/questions.h"

#include <string.h>

#include "daemon/logs/record/pattern.h"

void question_put_stamp(json_t *run, const char *stamp)
{
    g_autofree char *time = g_strdup(stamp);

    put_number(run, "trial", 0);
    put_text(run, "batch", stamp);
    if (time)
        g_strdelimit(strchr(time, 'T'), "-", ':');
    put_text(run, "finished_at", time);
}

static bool is_score(const json_t *value)
{
    return json_is_boolean(value) || !isnan(number_or(value, NAN));
}

/* One question may lack its score. A metric of the whole set gives each question a list instead. */
static bool may_be_score(const json_t *value)
{
    return !json_is_array(value) && !json_is_object(value);
}

static const char *default_metric(json_t *metrics)
{
    static struct pattern is_no_grade = {"perplexity|ppl|bits_per_byte|likelihood|logprob"};
    const char *name;
    json_t *value;

    json_object_foreach (metrics, name, value) {
        if (may_be_score(value) && !pattern_matches(&is_no_grade, name))
            return name;
    }
    return NULL;
}

char *question_choose_metric(struct reading *reading, json_t *metrics, const char *wanted)
{
    const char *name = wanted ? wanted : default_metric(metrics);
    g_autofree char *listed = list_keys(metrics);

    if (wanted && !json_object_get(metrics, wanted))
        reading_refuse(reading, "--scorer %s is not in this log, which has: %s", wanted, listed);
    else if (!name || !may_be_score(json_object_get(metrics, name)))
        reading_refuse(reading, "%s does not grade each question, so this log holds no outcomes",
                       name ? name : listed);
    else if (!wanted && json_object_size(metrics) > 1)
        reading_notice(reading, "runs are scored by %s; --scorer picks among: %s", name, listed);
    return reading->stopped ? NULL : g_strdup(name);
}

void question_put_score(json_t *run, json_t *value)
{
    if (is_score(value))
        put(run, json_is_boolean(value) ? "success" : "score", value);
    else
        put_ungraded(run, "excluded", "unscored");
}

void question_put_confidence(const struct reading *reading, json_t *run, const json_t *logprobs,
                             size_t choices)
{
    double best = -INFINITY, sum = 0;

    if (choices < 2 || choices > json_array_size(logprobs))
        return;
    /* The scanner gives null for minus infinity. */
    for (size_t i = 0; i < choices; i++)
        best = fmax(best, number_or(json_array_get(logprobs, i), -INFINITY));
    for (size_t i = 0; i < choices; i++)
        sum += exp(number_or(json_array_get(logprobs, i), -INFINITY) - best);
    put_number(run, "confidence", reading->options->confidence_scale / sum);
}
