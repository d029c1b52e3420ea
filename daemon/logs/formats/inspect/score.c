/* Which of an Inspect sample's scores counts, and what it is worth. */
#include <string.h>

#include "daemon/base/text.h"
#include "daemon/logs/formats/inspect/inspect.h"

/* A new reference to the sample's scores by scorer. The oldest logs have one, with no name. */
static json_t *scores_of(const json_t *sample)
{
    if (!pick(sample, "scores") && pick(sample, "score"))
        return json_pack("{sO}", "score", pick(sample, "score"));
    return json_incref(pick(sample, "scores"));
}

static void offer(json_t *offers, const char *scorer, const char *key)
{
    g_autofree char *name = key ? g_strconcat(scorer, ".", key, NULL) : g_strdup(scorer);
    json_object_set_new(offers, name, json_pack("{ss ss*}", "scorer", scorer, "key", key));
}

/* All that --scorer could name, as "scorer" or "scorer.key", in the header's order. */
static json_t *offers_of(const json_t *header, json_t *scores)
{
    json_t *offers = json_object(), *entry, *part;
    json_t *results = pick(header, "results.scores");
    const char *scorer, *key;
    size_t index;

    json_array_foreach (json_array_size(results) ? results : pick(header, "eval.scorers"), index,
                        entry) {
        scorer = json_string_value(pick_first(entry, LIST("scorer", "name")));
        key = pick_text(entry, "name");
        json_t *value = scorer ? pick(json_object_get(scores, scorer), "value") : NULL;
        if (scorer && key && !json_is_object(value))
            offer(offers, scorer, value || g_str_equal(key, scorer) ? NULL : key);
        else if (key && json_object_get(value, key))
            offer(offers, scorer, key);
        else
            json_object_foreach (value, key, part)
                offer(offers, scorer, key);
    }
    json_object_foreach (scores, scorer, entry) {
        if (!json_object_size(pick(entry, "value")))
            offer(offers, scorer, NULL);
        json_object_foreach (pick(entry, "value"), key, part)
            offer(offers, scorer, key);
    }
    return offers;
}

/* The full name of the first offer that wanted names: in full, or by its scorer or key. */
static const char *find_offer(json_t *offers, const char *wanted)
{
    const char *name;
    json_t *entry;

    if (wanted && json_object_get(offers, wanted))
        return wanted;
    json_object_foreach (offers, name, entry) {
        if (!wanted || g_strcmp0(wanted, json_text_at(entry, "scorer")) == 0 ||
            g_strcmp0(wanted, json_text_at(entry, "key")) == 0)
            return name;
    }
    return NULL;
}

/* The offer that the task declares as its headline, or NULL. */
static const char *declared_offer(json_t *offers, const json_t *header)
{
    const json_t *declared = pick_first(header, LIST("results.headline", "eval.headline_metric"));
    const char *scorer = pick_text(declared, "scorer"), *score = pick_text(declared, "score"),
               *name;
    json_t *entry;

    json_object_foreach (declared ? offers : NULL, name, entry) {
        if ((!scorer || json_says(entry, "scorer", scorer)) &&
            (!score || json_says(entry, pick(entry, "key") ? "key" : "scorer", score)))
            return name;
    }
    return NULL;
}

bool inspect_choose_score(struct reading *reading, const json_t *header, const json_t *sample,
                          struct inspect_choice *choice)
{
    json_auto_t *scores = choice->scorer ? NULL : scores_of(sample);
    if (!json_object_size(scores))
        return true;
    const char *wanted = reading->options->scorer;
    json_auto_t *offers = offers_of(header, scores);
    g_autofree char *listed = list_keys(offers);
    const char *name =
        (wanted ? NULL : declared_offer(offers, header)) ?: find_offer(offers, wanted);

    if (!name)
        return reading_refuse(reading, "--scorer %s is not in this log, which has: %s", wanted,
                              listed);
    if (!wanted && json_object_size(offers) > 1)
        reading_notice(reading, "runs are scored by %s; --scorer picks among: %s", name, listed);
    choice->scorer = g_strdup(json_text_at(json_object_get(offers, name), "scorer"));
    choice->key = g_strdup(json_text_at(json_object_get(offers, name), "key"));
    return true;
}

/* Inspect's own conversion. NAN for text that it has no number for. */
static double number_of_text(const char *text)
{
    if (g_str_equal(text, "C") || !g_ascii_strcasecmp(text, "yes") ||
        !g_ascii_strcasecmp(text, "true"))
        return 1;
    if (g_str_equal(text, "P"))
        return 0.5;
    if (g_str_equal(text, "I") || g_str_equal(text, "N") || !g_ascii_strcasecmp(text, "no") ||
        !g_ascii_strcasecmp(text, "false"))
        return 0;
    return text_to_number(text);
}

/* NAN for a sample that was left unscored. */
static double number_of(struct reading *reading, const json_t *value)
{
    if (!value || json_is_null(value))
        return NAN;
    if (json_is_number(value))
        return json_number_value(value);
    if (json_is_boolean(value))
        return json_is_true(value);
    double number = json_is_string(value) ? number_of_text(json_string_value(value)) : NAN;
    if (!isnan(number))
        return number;
    reading_notice(reading, "some scores are not a number, a boolean, C, P, I or N; as in Inspect, "
                            "they count as 0");
    return 0;
}

/* Some scorers note a confidence. Its scale is theirs, so it is used once the user gives that. */
static void put_confidence(struct reading *reading, const json_t *score, json_t *run)
{
    const struct read_options *options = reading->options;
    double confidence = pick_number(score, "metadata.confidence");

    if (isnan(confidence) || g_hash_table_contains(options->fields, "confidence"))
        return;
    if (options->confidence_scale != 1)
        put_number(run, "confidence", confidence);
    else
        reading_notice(reading,
                       "the scorer notes a confidence; to use it, give --confidence-scale "
                       "100, or --field confidence=scores.SCORER.metadata.confidence if it "
                       "runs from 0 to 1");
}

static bool is_excluded_by_operator(json_t *scores)
{
    const char *scorer;
    json_t *score;

    json_object_foreach (scores, scorer, score) {
        if (pick_is(score, "reason", "excluded") && !pick(score, "value"))
            return true;
    }
    return false;
}

/* asyncio and trio each have their own name for it. */
static bool is_cancellation(const char *message)
{
    return message &&
           (g_str_has_prefix(message, "CancelledError") || g_str_has_prefix(message, "Cancelled("));
}

void inspect_put_outcome(struct reading *reading, const struct inspect_choice *choice,
                         const json_t *sample, json_t *run)
{
    json_auto_t *scores = scores_of(sample);
    const json_t *score = choice->scorer ? json_object_get(scores, choice->scorer) : NULL;
    const json_t *value = pick(score, "value");
    const char *message = json_string_value(pick_first(sample, LIST("error.message", "error")));

    if (choice->key)
        value = json_object_get(value, choice->key);
    double number = number_of(reading, value);

    if (pick(sample, "invalidation")) {
        put_ungraded(run, "excluded", "invalidated until retried");
        put_text(run, "invalidated", "until_retried");
    } else if (is_excluded_by_operator(scores)) {
        put_ungraded(run, "excluded", "excluded by an operator");
        put_text(run, "invalidated", "until_retried");
    } else if (is_cancellation(message)) {
        put_ungraded(run, "excluded", "cancelled");
    } else if (!isnan(number) && (pick_is(score, "reason", "grader_failed") ||
                                  pick_is(score, "reason", "scoring_failed"))) {
        put_ungraded(run, "excluded", "the grader failed");
    } else if (!isnan(number)) {
        put_number(run, "score", number);
        put_confidence(reading, score, run);
        if (pick_text(sample, "limit.type"))
            put_format(run, "reason", "%s limit", pick_text(sample, "limit.type"));
    } else if (pick(sample, "error")) {
        put_failure(run, message);
    } else {
        put_ungraded(run, "excluded", "unscored");
    }
}

/* Only a mean over epochs can be worked out from the runs' totals. */
static const json_t *chosen_metrics(const json_t *results, const struct inspect_choice *choice)
{
    size_t index;
    json_t *entry;

    json_array_foreach (choice->scorer ? pick(results, "scores") : NULL, index, entry) {
        if (json_says(entry, "name", choice->key ?: choice->scorer) &&
            (!pick(entry, "scorer") || json_says(entry, "scorer", choice->scorer)) &&
            (!pick(entry, "reducer") || pick_is(entry, "reducer", "mean")))
            return pick(entry, "metrics");
    }
    return NULL;
}

struct headline inspect_headline(const json_t *header, const struct inspect_choice *choice)
{
    const json_t *results = pick(header, "results"), *metrics = chosen_metrics(results, choice);
    const char *name = pick(metrics, "accuracy") ? "accuracy" : "mean";
    bool is_complete = pick_is(header, "status", "success") && !pick(results, "early_stopping");
    const json_t *runs = pick_first(results, LIST("logged_samples", "total_samples"));

    return (struct headline){name, pick_number(pick(metrics, name), "value"),
                             is_complete ? number_or(runs, NAN) : NAN, .by_task = true};
}
