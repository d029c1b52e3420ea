#include "daemon/analysis/decide/decision_input.h"

#include "daemon/analysis/decide/names.h"
#include "daemon/base/text.h"
#include "embedded.h"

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
        subject->simulated = agent_is_simulated(&loaded->agents[place].details);
    }
    subject->assessment = assess(subject->sample, &loaded->method, loaded->bootstrap);
    subject->unranked = board_unranked(input->board, subject->place);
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
        db, scope, loaded->benchmark, &loaded->method, list_adjustments(loaded), loaded};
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
    for (size_t i = 0; i < input->subject_count; i++)
        assessment_free(input->subjects[i].assessment);
    g_ptr_array_unref(input->adjustments);
    board_free(input->board);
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
