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
static void set_board(struct inquiry *inquiry)
{
    const struct field *field = inquiry->field;
    g_autofree const struct sample **samples = g_new(const struct sample *, field->count + 1);

    for (size_t i = 0; i < field->count; i++)
        samples[i] = field->samples[i];
    samples[field->count] = inquiry->empty = sample_builder_finish(sample_builder_new());
    inquiry->board = board_new(samples, field->count + 1, &field->method, field->bootstrap);
}

static bool add_subject(struct inquiry *inquiry, const char *agent, struct error *err)
{
    const struct field *field = inquiry->field;
    const struct run_filter *filter = &inquiry->scope->filter;
    struct subject *subject = &inquiry->subjects[inquiry->subject_count++];
    size_t place;

    *subject = (struct subject){.name = agent, .place = field->count, .sample = inquiry->empty};
    if (field_find(field, agent, &place)) {
        subject->place = place;
        subject->sample = field->samples[place];
        subject->simulated = agent_is_simulated(field->agents[place].details);
    }
    subject->assessment = assess(subject->sample, &field->method, field->bootstrap);
    subject->unranked = board_unranked(inquiry->board, subject->place);
    if (!run_filter_is_set(filter))
        return true;
    subject->filtered = db_json(inquiry->db, sql_decide_filtered,
                                DB_ARGS(field->benchmark, agent, filter->batch), err);
    return subject->filtered != NULL;
}

static bool check_batch(const struct inquiry *inquiry, struct error *err)
{
    const char *batch = inquiry->scope->filter.batch;
    if (!batch || inquiry->field->count > 0)
        return true;
    json_auto_t *batches =
        db_json(inquiry->db, sql_decide_batches, DB_ARGS(inquiry->field->benchmark), err);
    return batches &&
           (json_array_has_text(batches, batch) || names_unknown("batch", batch, batches, err));
}

struct inquiry *inquiry_open(PGconn *db, const char *benchmark, const char *const *agents,
                             const struct scope *scope, struct error *err)
{
    struct field *field = field_load(db, benchmark, scope, err);
    if (!field)
        return NULL;

    struct inquiry *inquiry = g_new(struct inquiry, 1);
    *inquiry = (struct inquiry){.db = db, .scope = scope, .field = field};
    set_board(inquiry);
    if (check_batch(inquiry, err) && add_subject(inquiry, agents[0], err) &&
        (!agents[1] || add_subject(inquiry, agents[1], err)))
        return inquiry;
    inquiry_free(inquiry);
    return NULL;
}

void inquiry_free(struct inquiry *inquiry)
{
    if (!inquiry)
        return;
    for (size_t i = 0; i < inquiry->subject_count; i++) {
        assessment_free(inquiry->subjects[i].assessment);
        json_decref(inquiry->subjects[i].filtered);
    }
    board_free(inquiry->board);
    sample_free(inquiry->empty);
    field_free(inquiry->field);
    g_free(inquiry);
}

/* What the filter did to the subject's runs. The caller frees it. */
static char *filter_effect(const struct inquiry *inquiry, const struct subject *subject)
{
    const struct run_filter *filter = &inquiry->scope->filter;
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

bool inquiry_needs_runs(const struct inquiry *inquiry, struct error *err)
{
    for (size_t i = 0; i < inquiry->subject_count; i++) {
        const struct subject *subject = &inquiry->subjects[i];
        if (subject->sample != inquiry->empty)
            continue;
        if (!subject->filtered)
            return error_set(err, ERR_USAGE, "all runs of '%s' on '%s' have been retracted",
                             subject->name, inquiry->field->benchmark);
        g_autofree char *effect = filter_effect(inquiry, subject);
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

void inquiry_describe(const struct inquiry *inquiry, json_t *document)
{
    const struct field *field = inquiry->field;

    json_object_set_new(document, "benchmark", json_string(field->benchmark));
    json_object_set_new(document, "method", rules_describe_method(&field->method));
    json_object_set_new(document, "filter", describe_filter(&inquiry->scope->filter));
    json_array_extend(json_array_at(document, "adjustments"),
                      json_object_get(field->description, "adjustments"));
    json_array_at(document, "notes");
    for (size_t i = 0; i < inquiry->subject_count; i++) {
        json_array_append_new(json_array_at(document, "results"),
                              describe_subject(&inquiry->subjects[i]));
        if (inquiry->subjects[i].filtered) {
            g_autofree char *effect = filter_effect(inquiry, &inquiry->subjects[i]);
            note(document, "The filter %s.", effect);
        }
    }
    if (json_object_size(inquiry->scope->method) > 0) {
        json_auto_t *flags = json_deep_copy(inquiry->scope->method);
        g_autofree char *terms = spell_settings(flags);
        note(document, "Flags set the method for this answer alone: %s.", terms);
    }
}
