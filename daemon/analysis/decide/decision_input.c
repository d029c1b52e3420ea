#include "daemon/analysis/decide/decision_input.h"

#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/base/text.h"
#include "embedded.h"

/* A decision must not depend on agents that it does not name, so it has a method and a board of its
 * own. */
static void set_board(struct decision_input *input)
{
    const struct benchmark_samples *loaded = input->loaded;
    const struct sample *samples[G_N_ELEMENTS(input->subjects)];

    for (size_t i = 0; i < input->subject_count; i++)
        samples[i] = input->subjects[i].sample;
    input->shared = shared_method_new(&loaded->configured->method, samples, input->subject_count);
    input->method = &input->shared->method;
    input->board = board_new(samples, input->subject_count, input->method, loaded->bootstrap);
    for (size_t i = 0; i < input->subject_count; i++) {
        struct subject *subject = &input->subjects[i];
        board_name_agent(input->board, i, subject->name);
        subject->place = i;
        subject->assessment = assess(subject->sample, input->method, loaded->bootstrap);
        subject->unranked = board_unranked(input->board, i);
    }
}

static bool add_subject(struct decision_input *input, const char *agent, struct error *err)
{
    const struct benchmark_samples *loaded = input->loaded;
    const struct run_filter *filter = &input->scope->filter;
    struct subject *subject = &input->subjects[input->subject_count++];
    size_t place;

    *subject = (struct subject){.name = agent, .sample = input->empty};
    if (benchmark_samples_find(loaded, agent, &place)) {
        subject->sample = loaded->samples[place];
        subject->simulated = agent_is_simulated(&loaded->agents[place].details);
    }
    if (!run_filter_is_set(filter))
        return true;
    g_autoptr(PGresult) counts = db_query(input->db, sql_decide_filtered,
                                          DB_ARGS(loaded->benchmark, agent, filter->batch), err);
    if (!counts)
        return false;
    subject->stored_runs = (size_t)db_integer(counts, 0, 0);
    subject->untimed_runs = (size_t)db_integer(counts, 0, 1);
    return true;
}

static bool check_batch(const struct decision_input *input, struct error *err)
{
    const char *batch = input->scope->filter.batch;
    if (!batch || input->loaded->count > 0)
        return true;
    g_autoptr(GPtrArray) batches =
        names_query(input->db, sql_decide_batches, DB_ARGS(input->benchmark), err);
    return batches &&
           (names_contain(batches, batch) || names_unknown("batch", batch, batches, err));
}

static GPtrArray *list_adjustments(const struct benchmark_samples *loaded)
{
    GPtrArray *adjustments = g_ptr_array_new();
    for (const char *const *note = loaded->description.adjustments; *note; note++)
        g_ptr_array_add(adjustments, (char *)*note);
    return adjustments;
}

struct decision_input *decision_input_open(PGconn *db, const char *benchmark,
                                           const char *const *agents, const struct scope *scope,
                                           struct error *err)
{
    struct benchmark_samples *loaded = benchmark_samples_load(db, benchmark, scope, err);
    if (!loaded)
        return NULL;

    struct decision_input *input = g_new(struct decision_input, 1);
    *input = (struct decision_input){
        db, scope, loaded->benchmark, NULL, list_adjustments(loaded), loaded};
    input->empty = sample_builder_finish(sample_builder_new());
    if (check_batch(input, err) && add_subject(input, agents[0], err) &&
        (!agents[1] || add_subject(input, agents[1], err))) {
        set_board(input);
        return input;
    }
    decision_input_free(input);
    return NULL;
}

void decision_input_free(struct decision_input *input)
{
    if (!input)
        return;
    for (size_t i = 0; i < input->subject_count; i++)
        assessment_free(input->subjects[i].assessment);
    g_ptr_array_unref(input->adjustments);
    board_free(input->board);
    shared_method_free(input->shared);
    sample_free(input->empty);
    benchmark_samples_free(input->loaded);
    g_free(input);
}

char *decision_input_filter_effect(const struct decision_input *input,
                                   const struct subject *subject)
{
    const struct run_filter *filter = &input->scope->filter;
    const struct assessment *assessment = subject->assessment;
    size_t stored = subject->stored_runs, untimed = subject->untimed_runs;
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
        if (!run_filter_is_set(&input->scope->filter))
            return error_set(err, ERR_USAGE, "all runs of '%s' on '%s' have been retracted",
                             subject->name, input->benchmark);
        g_autofree char *effect = decision_input_filter_effect(input, subject);
        return error_set(err, ERR_USAGE, "the filter %s", effect);
    }
    return true;
}
