#include "daemon/cli/print/show/show.h"
#include "daemon/analysis/show/find.h"
#include "daemon/base/texts.h"
#include "daemon/cli/decision.h"
#include "daemon/cli/session.h"
#include "daemon/logs/record/kinds/annotation_record.h"

static bool parse_trial(const char *text, int64_t *trial)
{
    return g_ascii_string_to_signed(text, 10, RUN_NO_TRIAL + 1, INT64_MAX, trial, NULL);
}

static bool check_key_alone(const struct invocation *call, struct error *err)
{
    if (!is_run_key(call->operands[0]))
        return error_set(err, ERR_USAGE,
                         "give a run_key, as explain and relix.runs print it, or an agent with "
                         "--task");
    return !(call_has(call, "trial") || call_has(call, "condition") ||
             call_has(call, "benchmark")) ||
           error_set(err, ERR_USAGE,
                     "a run_key names one run; --benchmark, --trial and --condition go with an "
                     "agent and --task");
}

/* Leaves wanted->task NULL when the operand is a key. */
static bool read_request(const struct invocation *call, struct wanted_run *wanted,
                         struct error *err)
{
    const char *trial = call_text(call, "trial"), *diff = call_text(call, "diff");

    *wanted = (struct wanted_run){.task = call_text(call, "task"),
                                  .trial = RUN_NO_TRIAL,
                                  .condition = call_text(call, "condition")};
    if (wanted->task && !g_utf8_validate(wanted->task, -1, NULL))
        return error_set(err, ERR_USAGE, "--task: is not UTF-8");
    if (trial && !parse_trial(trial, &wanted->trial))
        return error_set(err, ERR_USAGE, "--trial: expected a whole number, not '%s'", trial);
    if (diff && !is_run_key(diff) && !parse_trial(diff, &(int64_t){0}))
        return error_set(err, ERR_USAGE, "--diff: expected a run_key or a trial, not '%s'", diff);
    if (wanted->condition && !texts_contain(condition_names, wanted->condition))
        return error_set(err, ERR_USAGE,
                         "--condition: expected baseline, fault, environment or prompt");
    return wanted->task || check_key_alone(call, err);
}

static struct shown_run *load_wanted(PGconn *db, const struct wanted_run *wanted,
                                     struct arena *arena, struct error *err)
{
    g_autoptr(GPtrArray) found = runs_find(db, wanted, arena, err);
    if (!found)
        return NULL;
    if (found->len == 1)
        return shown_run_load(db, ((struct shown_run *)found->pdata[0])->key.text, arena, err);
    show_print_choices(found);
    error_set(err, ERR_USAGE,
              "%u runs fit; name one by its run_key, or with --trial, --condition or AGENT@BATCH",
              found->len);
    return NULL;
}

static struct shown_run *load_first(struct invocation *call, struct wanted_run wanted,
                                    struct arena *arena, struct error *err)
{
    struct named_runs named;

    if (!wanted.task)
        return shown_run_load(call->db, call->operands[0], arena, err);
    if (!decision_resolve(call, call->operands[0], NULL, &named, arena, err))
        return NULL;
    wanted.benchmark = named.benchmark;
    wanted.agent = named.agents[0];
    return load_wanted(call->db, &wanted, arena, err);
}

static struct shown_run *load_second(PGconn *db, const char *diff, const struct shown_run *first,
                                     struct arena *arena, struct error *err)
{
    struct wanted_run wanted = {first->benchmark,
                                {first->agent},
                                first->task,
                                .condition = condition_names[first->condition],
                                .like = first};

    return parse_trial(diff, &wanted.trial) ? load_wanted(db, &wanted, arena, err)
                                            : shown_run_load(db, diff, arena, err);
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    g_autoptr(Arena) arena = arena_new();
    const char *diff = call_text(call, "diff");
    struct wanted_run wanted;

    if (!read_request(call, &wanted, err) || !session_connect(call, err) ||
        !db_begin_reading(call->db, err))
        return EXIT_TROUBLE;
    struct shown_run *a = load_first(call, wanted, arena, err);
    struct shown_run *b = a && diff ? load_second(call->db, diff, a, arena, err) : NULL;
    if (!db_end(call->db, a && (b || !diff), err))
        return EXIT_TROUBLE;

    if (b) {
        struct alignment alignment = alignment_make(a, b, arena);
        (call->json ? show_print_diff_json : show_print_diff_text)(&alignment);
    } else {
        (call->json ? show_print_json : show_print_text)(a);
    }
    return EXIT_DONE;
}

static const struct command_option options[] = {
    OPTION_BENCHMARK,
    {"task", "NAME", "the task of the agent's run"},
    {"trial", "N", "its trial; may be left out when only one fits"},
    {"condition", "NAME", "its condition, where that is not baseline"},
    {"diff", "RUN", "align it with another run: a run_key, or a trial of the same task"},
    {0},
};

const struct command command_show = {
    .name = "show",
    .operands = "RUN_KEY | AGENT",
    .summary = "print one run, or show where two runs part",
    .description = "Prints a run's messages, reasoning, calls and tool errors, and then what was "
                   "injected, the grader's notes and the annotations. Without a stored transcript "
                   "it prints the run's actions. Name the run by its run_key, which explain "
                   "prints, or by an agent, --task and --trial.",
    .example = "relix show candidate --task refund-17 --trial 0 --diff 1",
    .options = options,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
