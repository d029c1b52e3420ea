#include <sys/eventfd.h>
#include <unistd.h>

#include "daemon/base/files.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/progress_bar.h"
#include "daemon/cli/print/report_text.h"
#include "daemon/cli/print/run_text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/run_options.h"
#include "daemon/cli/session.h"
#include "daemon/publish/data/documents.h"
#include "daemon/runner/run/judging.h"
#include "daemon/runner/run/paraphrases.h"
#include "daemon/runner/run/runner.h"

struct running {
    struct invocation *call;
    struct run_options options;
    GPtrArray *schedule;
    struct batch_state state;
    struct token_budget budget;
    struct progress_bar bar;
    int stop;
    atomic_bool interrupted;

    struct batch_judging *judging;
    bool judged, judging_stopped;
    struct error judging_failure; /* which waits until the report is printed */
};

static void on_signal(int signal, void *context)
{
    struct running *running = context;
    (void)signal;
    running->interrupted = true;
    eventfd_write(running->stop, 1);
}

static void on_progress(void *context, size_t ended, bool has_stored)
{
    struct running *running = context;
    if (has_stored)
        batch_judging_wake(running->judging);
    progress_bar_draw(&running->bar, ended, running->state.left->len, "runs");
}

static void on_warning(void *context, const struct scheduled_run *run, const char *warning)
{
    struct running *running = context;
    progress_bar_erase(&running->bar);
    print_message("warning: task %s, trial %zu, %s: %s", run->task->name, run->trial,
                  condition_names[run->perturbation.condition], warning);
}

static bool load_batch(struct running *running, struct error *err)
{
    struct invocation *call = running->call;

    /* A connection that was idle for hours may be dead, and only using it would show that. */
    g_clear_pointer(&call->db, PQfinish);
    batch_state_clear(&running->state);
    return session_connect(call, err) && batch_load(call->db, &running->options.settings,
                                                    running->schedule, &running->state, err);
}

static void on_paraphrase(void *bar, size_t done, size_t total)
{
    progress_bar_draw(bar, done, total, "paraphrases");
}

static bool paraphrase(struct running *running, struct error *err)
{
    const struct run_options *options = &running->options;
    struct progress_bar bar = progress_bar_start(!running->call->quiet);
    struct model *model =
        model_open(&(struct model_settings){options->endpoint, options->settings.paraphrase_model,
                                            options->api},
                   err);
    struct paraphrasing work = {running->call->db, &options->settings, model, options->jobs,
                                &running->budget,  on_paraphrase,      &bar};

    if (!model)
        return false;
    bool done = paraphrases_prepare(&work, running->state.left, err);
    model_close(model);
    progress_bar_erase(&bar);
    if (done && work.by_rule > 0)
        print_message("warning: for %zu run%s the model gave no wording that keeps the prompt's "
                      "numbers, ids, paths, quotations and code; rules reword those",
                      work.by_rule, text_plural((double)work.by_rule));
    return done;
}

static bool run_and_judge(struct running *running, struct error *err)
{
    const struct run_options *options = &running->options;
    struct store *store = running->call->store;
    json_auto_t *warnings = json_array();

    running->bar = progress_bar_start(!running->call->quiet);
    running->judging = batch_judging_start(&(struct judging_request){
        &options->settings, options->judges, store, &running->budget, &running->interrupted});
    bool ran = runner_run(&(struct runner_request){&options->settings, &running->state, store,
                                                   options->jobs, &running->budget, running->stop,
                                                   on_progress, on_warning, running},
                          err);
    progress_bar_erase(&running->bar);
    if (running->bar.shown && !running->interrupted && json_array_size(options->judges) > 0)
        print_message("judging the last runs");
    running->judged = batch_judging_finish(running->judging, warnings, &running->judging_stopped,
                                           &running->judging_failure);
    for (size_t i = 0; i < json_array_size(warnings); i++)
        print_message("warning: %s", json_string_value(json_array_get(warnings, i)));
    return ran;
}

static bool make_runs(struct running *running, struct error *err)
{
    const struct run_options *options = &running->options;
    size_t stored = running->schedule->len - running->state.left->len;

    if (stored > 0 && !running->call->quiet)
        print_message("the batch %s already holds %zu of these %u runs; to measure anew, name "
                      "another with --batch",
                      options->settings.batch, stored, running->schedule->len);
    files_allow_many_open();
    running->budget.limit = options->token_budget;
    if (options->settings.paraphrase_model && !paraphrase(running, err))
        return false;
    running->stop = eventfd(0, EFD_CLOEXEC);
    session_on_signal(on_signal, running);
    bool ran = run_and_judge(running, err);
    session_on_signal(NULL, NULL);
    close(running->stop);
    return ran && load_batch(running, err);
}

static size_t count_missing(const struct batch_state *state)
{
    size_t missing = 0;
    for (int c = 0; c < CONDITION_COUNT; c++)
        missing += state->conditions[c].scheduled - state->conditions[c].stored;
    return missing;
}

/* Of this batch alone, if the result has others. */
static bool print_report(const struct running *running, const struct batch_result *result,
                         struct error *err)
{
    struct invocation *call = running->call;
    g_autoptr(Arena) arena = arena_new();
    struct index index;

    call->scope.filter.batch = result->has_other_runs ? running->options.settings.batch : NULL;
    struct snapshot *snapshot = session_snapshot(call, err);
    bool found = snapshot && index_select(snapshot_index(snapshot), result->benchmark,
                                          result->agent, &index, arena, err);
    if (found && call->json) {
        json_auto_t *document = document_of_index(&index);
        print_json(document);
    } else if (found) {
        run_print_counts(&running->options.settings, &running->state);
        report_print(&index, true);
    }
    snapshot_free(snapshot);
    fflush(stdout);
    return found;
}

static enum exit_status conclude(const struct running *running, struct error *err)
{
    size_t missing = count_missing(&running->state);
    struct batch_result result;

    bool printed = batch_find_result(running->call->db, &running->options.settings, &result, err) &&
                   (running->interrupted || !result.agent || print_report(running, &result, err));
    batch_result_clear(&result);
    run_print_warnings(&running->state);
    if (printed && !running->judged)
        *err = running->judging_failure;
    if (!printed || !running->judged)
        return EXIT_TROUBLE;
    if (missing == 0 && !running->interrupted && !running->judging_stopped)
        return EXIT_DONE;
    print_message("%s with %zu run%s left to make%s; the same command goes on from here",
                  running->interrupted ? "interrupted" : "the token budget was spent", missing,
                  text_plural((double)missing),
                  running->judging_stopped ? " and some to judge" : "");
    return EXIT_INSUFFICIENT;
}

static enum exit_status measure(struct running *running, struct error *err)
{
    const struct run_settings *settings = &running->options.settings;

    if (!run_options_read(running->call, &running->options, err))
        return EXIT_TROUBLE;
    running->schedule = schedule_new(settings, err);
    running->call->keeps_settings = call_has(running->call, "dry-run");
    if (!running->schedule || !batch_check_names(settings, running->schedule, err) ||
        !load_batch(running, err))
        return EXIT_TROUBLE;
    if (call_has(running->call, "dry-run")) {
        run_print_dry(settings, &running->state, running->call->json);
        return EXIT_DONE;
    }
    return make_runs(running, err) ? conclude(running, err) : EXIT_TROUBLE;
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    struct running running = {call};
    enum exit_status status = measure(&running, err);

    batch_state_clear(&running.state);
    g_clear_pointer(&running.schedule, g_ptr_array_unref);
    run_options_clear(&running.options);
    return status;
}

const struct command command_run = {
    .name = "run",
    .operands = "-- COMMAND...",
    .summary = "measure an agent: repeat its tasks, with faults and perturbations",
    .description =
        "Runs the command for each task, trial and condition, in an empty directory and with the "
        "prompt on standard input. Its standard output is its answer. OPENAI_BASE_URL and "
        "ANTHROPIC_BASE_URL lead it through a proxy that applies the condition. relix stores the "
        "runs with their transcripts, and prints the report. After an interruption, the same "
        "command goes on where it stopped. This is no sandbox: the agent has all your rights.",
    .example = "relix run --tasks tasks.jsonl --agent mine --benchmark shop -- ./agent",
    .options = run_option_table,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
