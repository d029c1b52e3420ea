#include "daemon/analysis/decide/decision_input.h"

#include "daemon/analysis/benchmark_method.h"
#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/describe.h"
#include "daemon/base/text.h"
#include "embedded.h"

void note(json_t *document, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    json_array_add_text(json_array_at(document, "notes"), sentence);
}

/* An agent that the filter has emptied takes the board's last place, which has no runs. */
static void set_board(struct decision_input *input)
{
    const struct benchmark_samples *loaded = input->loaded;
    g_autofree const struct sample **samples = g_new(const struct sample *, loaded->count + 1);

    for (size_t i = 0; i < loaded->count; i++)
        samples[i] = loaded->samples[i];
    samples[loaded->count] = input->empty = sample_builder_finish(sample_builder_new());
    input->board = board_new(samples, loaded->count + 1, &loaded->method, loaded->bootstrap);
}

static bool add_subject(struct decision_input *input, const char *agent, struct error *err)
{
    const struct benchmark_samples *loaded = input->loaded;
    const struct run_filter *filter = &input->scope->filter;
    struct subject *subject = &input->subjects[input->subject_count++];
    size_t place;

    *subject = (struct subject){.name = agent, .place = loaded->count, .sample = input->empty};
    if (benchmark_samples_find(loaded, agent, &place)) {
        subject->place = place;
        subject->sample = loaded->samples[place];
        subject->simulated = agent_is_simulated(loaded->agents[place].details);
    }
    subject->assessment = assess(subject->sample, &loaded->method, loaded->bootstrap);
    subject->unranked = board_unranked(input->board, subject->place);
    if (!run_filter_is_set(filter))
        return true;
    subject->filtered = db_json(input->db, sql_decide_filtered,
                                DB_ARGS(loaded->benchmark, agent, filter->batch), err);
    return subject->filtered != NULL;
}

static bool check_batch(const struct decision_input *input, struct error *err)
{
    const char *batch = input->scope->filter.batch;
    if (!batch || input->loaded->count > 0)
        return true;
    json_auto_t *batches =
        db_json(input->db, sql_decide_batches, DB_ARGS(input->loaded->benchmark), err);
    return batches &&
           (json_array_has_text(batches, batch) || names_unknown("batch", batch, batches, err));
}

struct decision_input *decision_input_open(PGconn *db, const char *benchmark,
                                           const char *const *agents, const struct scope *scope,
                                           struct error *err)
{
    struct benchmark_samples *loaded = benchmark_samples_load(db, benchmark, scope, err);
    if (!loaded)
        return NULL;

    struct decision_input *input = g_new(struct decision_input, 1);
    *input = (struct decision_input){.db = db, .scope = scope, .loaded = loaded};
    set_board(input);
    if (check_batch(input, err) && add_subject(input, agents[0], err) &&
        (!agents[1] || add_subject(input, agents[1], err)))
        return input;
    decision_input_free(input);
    return NULL;
}

void decision_input_free(struct decision_input *input)
{
    if (!input)
        return;
    for (size_t i = 0; i < input->subject_count; i++) {
        assessment_free(input->subjects[i].assessment);
        json_decref(input->subjects[i].filtered);
    }
    board_free(input->board);
    sample_free(input->empty);
    benchmark_samples_free(input->loaded);
    g_free(input);
}

/* What the filter did to the subject's runs. The caller frees it. */
static char *filter_effect(const struct decision_input *input, const struct subject *subject)
{
    const struct run_filter *filter = &input->scope->filter;
    const struct assessment *assessment = subject->assessment;
    size_t stored = json_count_at(subject->filtered, "runs");
    size_t untimed = json_count_at(subject->filtered, "untimed");
    GString *text = g_string_new(NULL);

    g_string_printf(text, "keeps %zu of the %zu run%s of %s",
                    assessment->runs.total + assessment->excluded_task_runs, stored,
                    text_plural(stored), subject->name);
    if (untimed > 0 && (filter->since || filter->until))
        g_string_append_printf(text, "; %zu %s left out for having no finished_at", untimed,
                               untimed == 1 ? "is" : "are");
    return g_string_free(text, FALSE);
}

bool decision_input_needs_runs(const struct decision_input *input, struct error *err)
{
    for (size_t i = 0; i < input->subject_count; i++) {
        const struct subject *subject = &input->subjects[i];
        if (subject->sample != input->empty)
            continue;
        if (!subject->filtered)
            return error_set(err, ERR_USAGE, "all runs of '%s' on '%s' have been retracted",
                             subject->name, input->loaded->benchmark);
        g_autofree char *effect = filter_effect(input, subject);
        return error_set(err, ERR_USAGE, "the filter %s", effect);
    }
    return true;
}

static json_t *describe_filter(const struct run_filter *filter)
{
    if (!run_filter_is_set(filter))
        return json_null();
    return json_pack("{ss? ss? ss?}", "since", filter->since, "until", filter->until, "batch",
                     filter->batch);
}

/* "seed 2, replicates 100". The caller frees it. */
static char *spell_settings(json_t *settings)
{
    GString *text = g_string_new(NULL);
    const char *key;
    json_t *value;

    json_object_foreach (settings, key, value) {
        g_string_append_printf(text, "%s%s %.15g", text->len ? ", " : "", key,
                               json_number_value(value));
    }
    return g_string_free(text, FALSE);
}

static json_t *describe_subject(const struct subject *subject)
{
    const struct assessment *assessment = subject->assessment;
    return json_pack("{ss sb sI so so sb ss?}", "agent", subject->name, "simulated",
                     subject->simulated, "tasks", (json_int_t)assessment->tasks, "runs",
                     describe_counts(&assessment->runs), "components",
                     describe_metric_set(&assessment->components), "partial", assessment->partial,
                     "unranked", subject->unranked);
}

void decision_input_describe(const struct decision_input *input, json_t *document)
{
    const struct benchmark_samples *loaded = input->loaded;

    json_object_set_new(document, "benchmark", json_string(loaded->benchmark));
    json_object_set_new(document, "method", describe_method(&loaded->method));
    json_object_set_new(document, "filter", describe_filter(&input->scope->filter));
    json_array_extend(json_array_at(document, "adjustments"),
                      json_object_get(loaded->description, "adjustments"));
    json_array_at(document, "notes");
    for (size_t i = 0; i < input->subject_count; i++) {
        json_array_append_new(json_array_at(document, "results"),
                              describe_subject(&input->subjects[i]));
        if (input->subjects[i].filtered) {
            g_autofree char *effect = filter_effect(input, &input->subjects[i]);
            note(document, "The filter %s.", effect);
        }
    }
    if (json_object_size(input->scope->method) > 0) {
        json_auto_t *flags = json_deep_copy(input->scope->method);
        g_autofree char *terms = spell_settings(flags);
        note(document, "Flags set the method for this answer alone: %s.", terms);
    }
}
