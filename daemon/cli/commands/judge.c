#include "daemon/cli/decision.h"
#include "daemon/cli/judge_options.h"
#include "daemon/cli/print/judge_text.h"
#include "daemon/cli/print/progress_bar.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"

static bool show_progress(const struct judge_report *report, void *bar)
{
    size_t done = report->judged + judge_report_unjudged(report);

    if (report->planned_calls)
        progress_bar_draw(bar, done - report->unjudged[UNJUDGED_NO_TRANSCRIPT],
                          report->planned_calls, "runs");
    return true;
}

static bool find_names(struct invocation *call, struct judge_scope *scope, struct arena *arena,
                       struct error *err)
{
    struct run_query query;

    if (!decision_find_runs(call, call->operands[0], &query, arena, err))
        return false;
    scope->agent = query.agent;
    scope->benchmark = query.benchmark;
    scope->choice = query.choice;
    return true;
}

static bool choose_runs(struct invocation *call, struct judge_scope *scope, struct arena *arena,
                        struct error *err)
{
    *scope =
        (struct judge_scope){.filter = call->scope.filter, .dry_run = call_has(call, "dry-run")};
    call->keeps_settings = scope->dry_run;
    return call_count(call, "limit", 1, INT32_MAX, &scope->limit, err) &&
           session_connect(call, err) &&
           db_end(call->db, db_begin_reading(call->db, err) && find_names(call, scope, arena, err),
                  err);
}

/* Runs that have no transcript are a fault only when there was nothing else. */
static bool falls_short(const struct judge_report *report)
{
    size_t unjudged = judge_report_unjudged(report);
    return unjudged > report->unjudged[UNJUDGED_NO_TRANSCRIPT] ||
           (unjudged && !report->judged && !report->already && !report->left);
}

static enum exit_status apply(struct invocation *call, struct judge *judge,
                              struct judge_scope *scope, json_t *reports, struct error *err)
{
    struct progress_bar bar = progress_bar_start(!call->quiet);
    struct judge_report report = {0};

    scope->on_progress = show_progress;
    scope->context = &bar;
    bool applied = judge_apply(judge, call->store, scope, &report, err);
    enum exit_status status = !applied                                  ? EXIT_TROUBLE
                              : falls_short(&report) && !scope->dry_run ? EXIT_REJECTED
                                                                        : EXIT_DONE;
    progress_bar_erase(&bar);
    if (!call->quiet)
        judge_print_notices(judge, &report);
    if (!call->json && (!call->quiet || scope->dry_run))
        judge_print(judge, &report, scope->dry_run);
    json_array_append_new(reports, judge_report_json(judge, &report));
    if (call_has(call, "budget"))
        scope->spent_usd += report.cost_usd;
    judge_report_clear(&report);
    return status;
}

static json_t *add_totals(json_t *answer, const json_t *reports)
{
    static const char *const counts[] = {"judged", "already",      "unjudged",     "left",
                                         "calls",  "input_tokens", "output_tokens"};
    double cost = NAN;

    for (size_t c = 0; c < G_N_ELEMENTS(counts); c++) {
        size_t total = 0;
        for (size_t i = 0; i < json_array_size(reports); i++)
            total += json_count_at(json_array_get(reports, i), counts[c]);
        json_object_set_new(answer, counts[c], json_integer((json_int_t)total));
    }
    for (size_t i = 0; i < json_array_size(reports); i++) {
        double own = json_number_at(json_array_get(reports, i), "cost_usd");
        cost = isnan(own) ? cost : own + fmax(cost, 0);
    }
    json_object_set_new(answer, "cost_usd", json_number_or_null(cost));
    return answer;
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    g_autoptr(GPtrArray) judges = judge_options_choose(call, err);
    g_autoptr(Arena) arena = arena_new();
    json_auto_t *reports = json_array();
    struct judge_scope scope;
    enum exit_status status = EXIT_DONE;

    if (!judges || !choose_runs(call, &scope, arena, err))
        return EXIT_TROUBLE;
    if (scope.dry_run && !call->json)
        print_text(STYLE_PLAIN, 0, "Dry run: nothing was sent or stored.");
    for (guint i = 0; status != EXIT_TROUBLE && i < judges->len; i++) {
        enum exit_status own = apply(call, judges->pdata[i], &scope, reports, err);
        status = MAX(status, own);
    }
    json_auto_t *answer = json_pack("{sb, sO}", "dry_run", scope.dry_run, "judges", reports);
    if (call->json)
        print_json(add_totals(answer, reports));
    return status;
}

const struct command command_judge = {
    .name = "judge",
    .operands = "[AGENT]",
    .summary = "annotate stored runs by rules, or by asking a model",
    .description =
        "Rules find violations in actions and transcripts, and need no model. With --ask, a model "
        "reads each stored transcript and gives a confidence, violations or a grade. Without "
        "--ask, --rule or --judge, the command applies all rules and judges of the config file. It "
        "stores each answer as it comes, so running it again does only what is left. A run whose "
        "call fails or whose answer cannot be read stays unjudged; the exit status is then 1.",
    .example = "relix judge --ask safety --endpoint http://127.0.0.1:8080/v1 --model NAME",
    .options = judge_options,
    .groups = OPTIONS_FILTER,
    .most_operands = 1,
    .run = run,
};
