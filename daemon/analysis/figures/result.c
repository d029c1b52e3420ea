#include "daemon/analysis/figures/result.h"

#include <string.h>

void result_take_assessment(struct result *result, const struct sample *sample,
                            const struct assessment *assessment)
{
    result->attribution = *sample_attribution(sample);
    result->tasks = assessment->tasks;
    result->runs = assessment->runs;
    result->excluded_task_runs = assessment->excluded_task_runs;
    result->components = assessment->components;
    result->partial = assessment->partial;
    result->has_partial_scores = assessment->has_partial_scores;
    result->reported = metric_set_all();
    memcpy(result->metrics, assessment->metrics, sizeof result->metrics);
}

static bool is_worth_crediting(const struct attribution *attribution, enum credited_field field)
{
    for (size_t i = 0; i < attribution->count; i++) {
        const struct credit *credit = &attribution->rows[i].credit;
        if (credit->field == field &&
            (field == CREDITED_VIOLATIONS || strcmp(credit->annotator, ANNOTATOR_LOG) != 0))
            return true;
    }
    return false;
}

char **result_credits(const struct result *result)
{
    char **sentences = g_new0(char *, CREDITED_FIELD_COUNT + 1), **next = sentences;
    for (int field = 0; field < CREDITED_FIELD_COUNT; field++) {
        if (!is_worth_crediting(&result->attribution, field))
            continue;
        const char *name = credited_field_names[field];
        g_autofree char *givers = attribution_describe(&result->attribution, field);
        *next++ = g_strdup_printf("%c%s: by %s.", g_ascii_toupper(*name), name + 1, givers);
    }
    return sentences;
}

bool results_share_group(const struct result *a, const struct result *b)
{
    const struct rank *x = result_place(a), *y = result_place(b);
    return (x->value > 0) == (y->value > 0) && (x->value == 0 || x->group == y->group);
}

int result_most_repeats(const struct result *result)
{
    int k = METRIC_MAX_K;
    while (k > 0 && !result_has(result, metric_with_k(METRIC_PASS_HAT_1, k)))
        k--;
    return k;
}

const struct result *results_find(struct results results, const char *agent)
{
    for (size_t i = 0; i < results.count; i++) {
        if (strcmp(results.items[i].agent, agent) == 0)
            return &results.items[i];
    }
    return NULL;
}

size_t results_count_measured(struct results results, enum metric metric)
{
    size_t count = 0;
    for (size_t i = 0; i < results.count; i++)
        count += result_has(&results.items[i], metric);
    return count;
}

size_t results_count_simulated(struct results results)
{
    size_t count = 0;
    for (size_t i = 0; i < results.count; i++)
        count += results.items[i].simulated;
    return count;
}

const char **results_adjustments(struct results results)
{
    GPtrArray *all = g_ptr_array_new();
    for (size_t i = 0; i < results.count; i++) {
        for (const char *const *note = results.items[i].adjustments; *note; note++) {
            if (!g_ptr_array_find_with_equal_func(all, *note, g_str_equal, NULL))
                g_ptr_array_add(all, (char *)*note);
        }
    }
    g_ptr_array_add(all, NULL);
    return (const char **)g_ptr_array_free(all, FALSE);
}

const char **metric_set_names(const struct metric_set *set)
{
    const char **names = g_new0(const char *, METRIC_COUNT + 1), **next = names;
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (set->has[m])
            *next++ = metric_catalog[m].name;
    }
    return names;
}

bool results_group_has_other_variants(struct results results, const struct result *result)
{
    for (const struct result *r = results.items; r < result && result->benchmark; r++) {
        if (result_is_ranked(result) && r->rank.group != result->rank.group &&
            metric_set_equal(&r->components, &result->components))
            return true;
    }
    return false;
}

static bool leaves_out(const struct result *result, const struct left_out_benchmark *which)
{
    for (size_t i = 0; i < result->left_out_count; i++) {
        if (g_str_equal(result->left_out[i].benchmark, which->benchmark))
            return g_str_equal(result->left_out[i].reason, which->reason);
    }
    return false;
}

/* NULL unless the result is the first of those that leave this out for this reason. */
static char *describe_left_out(struct results results, const struct result *first,
                               const struct left_out_benchmark *which)
{
    g_autoptr(GString) agents = g_string_new(NULL);
    for (const struct result *r = results.items; r < results.items + results.count; r++) {
        if (!leaves_out(r, which))
            continue;
        if (r < first)
            return NULL;
        g_string_append_printf(agents, "%s%s", r > first ? ", " : "", r->agent);
    }
    return g_strdup_printf("%s is left out for %s: %s.", which->benchmark, agents->str,
                           which->reason);
}

char **results_left_out(struct results results)
{
    g_autoptr(GStrvBuilder) sentences = g_strv_builder_new();
    for (const struct result *r = results.items; r < results.items + results.count; r++) {
        for (size_t i = 0; i < r->left_out_count; i++) {
            g_autofree char *sentence = describe_left_out(results, r, &r->left_out[i]);
            if (sentence)
                g_strv_builder_add(sentences, sentence);
        }
    }
    return g_strv_builder_end(sentences);
}
