#include "daemon/cli/print/diagnose/audit.h"
#include "daemon/cli/decision.h"
#include "daemon/cli/session.h"

enum { TEXT_FINDINGS = 10 };

static bool audit(struct invocation *call, const char *benchmark, size_t limit, struct arena *arena,
                  struct error *err)
{
    struct benchmark_samples *loaded =
        benchmark_samples_load(call->db, benchmark, &call->scope, err);
    struct diagnosis diagnosis;
    bool audited =
        db_end(call->db, loaded != NULL, err) && audit_benchmark(loaded, &diagnosis, arena, err) &&
        (diagnosis.tasks > 0 ||
         error_set(err, ERR_USAGE, "'%s' has no graded or error run at baseline%s", benchmark,
                   run_filter_is_set(&call->scope.filter) ? " that passes the filter" : ""));

    if (audited)
        (call->json ? audit_print_json : audit_print_text)(loaded, &diagnosis, limit);
    benchmark_samples_free(loaded);
    return audited;
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    g_autoptr(Arena) arena = arena_new();
    size_t limit = call->json ? SIZE_MAX : TEXT_FINDINGS;
    struct named_runs named;

    return call_count(call, "limit", 1, 1000000, &limit, err) && session_connect(call, err) &&
                   names_resolve(call->db, call->operands[0], NULL, NULL, &named, arena, err) &&
                   session_refresh_samples(call, named.benchmark, err) &&
                   db_begin_reading(call->db, err) &&
                   audit(call, named.benchmark, limit, arena, err)
               ? EXIT_DONE
               : EXIT_TROUBLE;
}

static const struct command_option options[] = {
    {"limit", "N", "list N findings of each kind (default: 10; with --json, all)"},
    {0},
};

const struct command command_audit = {
    .name = "audit",
    .operands = "BENCHMARK",
    .summary = "find what is wrong with a benchmark's tasks",
    .description = "Finds tasks that nobody or everybody solves, tasks on which stronger agents do "
                   "surely worse, failures of the grader or the environment, passes that did "
                   "nothing or were far too quick, and identical runs with different grades. Each "
                   "finding has its evidence and the exclude_task line that would act on it.",
    .example = "relix audit support",
    .options = options,
    .groups = OPTIONS_FILTER | OPTIONS_TASK_DATES,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
