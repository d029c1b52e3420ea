#include "daemon/analysis/decide/decision_input.h"

#include "daemon/analysis/builds/listing.h"
#include "daemon/analysis/samples/reduce.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/base/text.h"
#include "embedded.h"

struct board *decision_input_new_board(const struct decision_input *input,
                                       struct bootstrap *bootstrap)
{
    const struct sample *samples[] = {input->subjects[0].sample, input->subjects[1].sample};
    struct board *board = board_new(samples, input->subject_count, input->method, bootstrap);

    for (size_t i = 0; i < input->subject_count; i++)
        board_name_agent(board, i, input->subjects[i].name);
    return board;
}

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
    input->board = decision_input_new_board(input, loaded->bootstrap);
    for (size_t i = 0; i < input->subject_count; i++) {
        struct subject *subject = &input->subjects[i];
        subject->place = i;
        subject->assessment = assess(subject->sample, input->method, loaded->bootstrap);
        subject->unranked = board_unranked(input->board, i);
    }
}

/* Without a selected build, a subject has the runs that the loaded samples were made of. */
static bool choose_runs(struct decision_input *input, struct subject *subject, const char *selector,
                        struct error *err)
{
    if (!selector)
        return !input->loaded->window || window_apply(input->db, input->loaded->configured->window,
                                                      &subject->query, input->arena, err);
    if (!builds_select(input->db, &subject->query, &selector, input->arena, err))
        return false;
    subject->build = arena_text(input->arena, selector);
    subject->name = arena_printf(input->arena, "%s@%s", subject->query.agent, subject->build);
    return true;
}

static bool take_sample(struct decision_input *input, struct subject *subject, struct error *err)
{
    const struct benchmark_samples *loaded = input->loaded;
    size_t place;
    bool is_loaded = benchmark_samples_find(loaded, subject->query.agent, &place);

    subject->simulated = is_loaded && agent_is_simulated(&loaded->agents[place].details);
    if (is_loaded && !subject->build) {
        subject->sample = loaded->samples[place];
        return true;
    }
    subject->sample = reduce_to_sample(input->db, &subject->query, err);
    g_ptr_array_add(input->own_samples, (void *)subject->sample);
    return subject->sample != NULL;
}

static bool add_subject(struct decision_input *input, struct agent_name named, struct error *err)
{
    const char *agent = arena_text(input->arena, named.agent);
    struct subject *subject = &input->subjects[input->subject_count++];

    *subject = (struct subject){
        .name = agent,
        .query = {input->benchmark, agent, input->scope->filter, input->loaded->tasks}};
    return choose_runs(input, subject, named.selector, err) && take_sample(input, subject, err) &&
           (!run_filter_is_set(&input->scope->filter) ||
            runs_count_filtered(input->db, &subject->query, &subject->counts, err));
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

/* The window has no say where every subject is a build. */
static GPtrArray *list_adjustments(const struct benchmark_samples *loaded,
                                   const struct named_runs *named)
{
    bool is_windowed = !named->agents[0].selector || !named->agents[named->count - 1].selector;
    GPtrArray *adjustments = g_ptr_array_new();

    for (const char *const *note = loaded->description.adjustments; *note; note++) {
        if (is_windowed || *note != loaded->window)
            g_ptr_array_add(adjustments, (char *)*note);
    }
    return adjustments;
}

struct decision_input *decision_input_open(PGconn *db, const struct named_runs *named,
                                           const struct scope *scope, struct error *err)
{
    struct benchmark_samples *loaded = benchmark_samples_load(db, named->benchmark, scope, err);
    if (!loaded)
        return NULL;

    struct decision_input *input = g_new(struct decision_input, 1);
    *input = (struct decision_input){
        .db = db,
        .scope = scope,
        .benchmark = loaded->benchmark,
        .adjustments = list_adjustments(loaded, named),
        .loaded = loaded,
        .arena = arena_new(),
        .own_samples = g_ptr_array_new_with_free_func((GDestroyNotify)sample_free),
    };
    if (check_batch(input, err) && add_subject(input, named->agents[0], err) &&
        (named->count == 1 || add_subject(input, named->agents[1], err))) {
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
    g_ptr_array_unref(input->own_samples);
    arena_free(input->arena);
    benchmark_samples_free(input->loaded);
    g_free(input);
}

char *decision_input_filter_effect(const struct decision_input *input,
                                   const struct subject *subject)
{
    const struct run_filter *filter = &input->scope->filter;
    const struct assessment *assessment = subject->assessment;
    size_t stored = subject->counts.stored, untimed = subject->counts.untimed;
    GString *text = g_string_new(NULL);

    g_string_printf(text, "keeps %zu of the %zu run%s of %s",
                    assessment->runs.total + assessment->excluded_task_runs, stored,
                    text_plural(stored), subject->query.agent);
    if (untimed > 0)
        g_string_append_printf(text, "; %zu %s left out for having no %s", untimed,
                               untimed == 1 ? "is" : "are", run_filter_needs(filter));
    return g_string_free(text, FALSE);
}

bool decision_input_needs_runs(const struct decision_input *input, struct error *err)
{
    for (size_t i = 0; i < input->subject_count; i++) {
        const struct subject *subject = &input->subjects[i];
        if (subject->assessment->runs.total + subject->assessment->excluded_task_runs > 0)
            continue;
        if (!run_filter_is_set(&input->scope->filter))
            return error_set(err, ERR_USAGE, "all runs of '%s' on '%s' have been retracted",
                             subject->name, input->benchmark);
        g_autofree char *effect = decision_input_filter_effect(input, subject);
        return error_set(err, ERR_USAGE, "the filter %s", effect);
    }
    return true;
}
