#include <unistd.h>

#include "daemon/analysis/samples/available_metrics.h"
#include "daemon/base/files.h"
#include "daemon/base/text.h"
#include "daemon/base/texts.h"
#include "daemon/cli/loading.h"
#include "daemon/cli/print/report_text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"
#include "daemon/publish/data/describe.h"
#include "daemon/publish/data/documents.h"
#include "daemon/store/transcripts.h"

static struct receipt *store_logs(struct invocation *call, struct error *err)
{
    g_autoptr(Receipt) receipt = loading_store(call, err);
    return receipt && transcripts_expire(call->db, call->config, err) ? g_steal_pointer(&receipt)
                                                                      : NULL;
}

/* What a dry run would leave each result with. */
struct dry_run {
    const struct available_metrics *results;
    size_t count;
    struct arena *arena;
};

/* A dry run holds its results' locks to its end, so it must not wait for a pipe meanwhile. */
static bool save_standard_input(struct error *err)
{
    char bytes[64 * 1024];
    int file = files_open_temporary(err);
    bool saved = file >= 0;

    for (ssize_t size, total = 0; saved && (size = read(STDIN_FILENO, bytes, sizeof bytes)) != 0;
         total += size)
        saved = size > 0 ? files_write_temporary(file, total, bytes, size, err)
                         : error_errno(err, "cannot read standard input");
    if (file >= 0) {
        dup2(file, STDIN_FILENO);
        close(file);
    }
    return saved;
}

/* The real ingest, in a transaction that is rolled back. */
static struct receipt *ingest_dry_run(struct invocation *call, struct dry_run *dry,
                                      struct error *err)
{
    bool piped = g_strv_contains((const char *const *)call->operands, "-") &&
                 lseek(STDIN_FILENO, 0, SEEK_CUR) < 0;
    if ((piped && !save_standard_input(err)) || !db_begin(call->db, err))
        return NULL;
    struct committer *committer = committer_start_dry_run(call->db);
    json_auto_t *names = json_object();
    g_autoptr(Receipt) receipt = loading_run(call, committer, names, err);
    committer_stop(committer);

    if (receipt)
        dry->results = available_metrics_find(call->db, names, &dry->count, dry->arena, err);
    db_end(call->db, false, NULL);
    return dry->results ? g_steal_pointer(&receipt) : NULL;
}

static struct metric_set measured_in(const struct result *result)
{
    struct metric_set measured;
    for (int m = 0; m < METRIC_COUNT; m++)
        measured.has[m] = result_has(result, m);
    return measured;
}

static json_t *describe_available(const struct available_metrics *available)
{
    const struct result *result = &available->result;
    struct metric_set measured = measured_in(result);
    json_t *described =
        json_pack("{ss, ss, sO, sI}", "agent", result->agent, "benchmark", result->benchmark,
                  "details", result->details.all, "runs_read", (json_int_t)available->runs_read);

    json_object_update_new(described, describe_assessed(result));
    json_object_set_new(described, "metrics", describe_metric_set(&measured));
    return described;
}

static void print_receipt_json(const struct receipt *receipt, const struct dry_run *dry)
{
    json_auto_t *answer = receipt_to_json(receipt);

    if (dry->results) {
        json_t *results = json_array();
        for (size_t i = 0; i < dry->count; i++)
            json_array_append_new(results, describe_available(&dry->results[i]));
        json_object_update_new(answer, json_pack("{sb, so}", "dry_run", true, "results", results));
    }
    print_json(answer);
}

static void print_available(const struct available_metrics *available)
{
    const struct result *result = &available->result;
    struct metric_set measured = measured_in(result);
    g_autofree const char **names = metric_set_names(&measured);
    g_autofree char *listed = texts_join(names, ", ");

    print_heading("%s on %s", result->agent, result->benchmark);
    print_text(STYLE_PLAIN, 2, "Runs read: %zu. It would then have %zu, on %zu task%s.",
               available->runs_read, result->runs.total, result->tasks, text_plural(result->tasks));
    if (result->runs.pending > 0)
        print_text(STYLE_PLAIN, 2, "Pending, and so in no metric: %zu.", result->runs.pending);
    print_text(STYLE_PLAIN, 2, "Measured: %s.", *listed ? listed : "nothing");
    report_print_unmeasured(result, 2);
}

static void print_receipt(const struct receipt *receipt, const struct dry_run *dry)
{
    g_autofree char *summary = loading_summary(receipt);

    if (dry->results)
        print_text(STYLE_PLAIN, 0, "Dry run: nothing was stored. A real one would give");
    print_text(STYLE_PLAIN, 0, "%s", summary);
    for (size_t i = 0; i < dry->count; i++)
        print_available(&dry->results[i]);
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    bool is_dry = call_has(call, "dry-run");
    g_autoptr(Arena) arena = arena_new();
    struct dry_run dry = {.arena = arena};

    call->keeps_settings = is_dry;
    if (!loading_check_paths(call, err) || !session_connect(call, err))
        return EXIT_TROUBLE;
    g_autoptr(Receipt) receipt = is_dry ? ingest_dry_run(call, &dry, err) : store_logs(call, err);
    if (!receipt)
        return EXIT_TROUBLE;
    if (call->json)
        print_receipt_json(receipt, &dry);
    else if (is_dry || !call->quiet)
        print_receipt(receipt, &dry);
    return loading_status(receipt);
}

const struct command command_ingest = {
    .name = "ingest",
    .operands = "PATH...",
    .summary = "store the runs in log files and directories",
    .description =
        "Reads files, directories or standard input (-) and stores their runs. It recognises each "
        "format by content. A run that is already stored is a duplicate and changes nothing, so "
        "you can safely ingest a log again. It rejects a bad record, names its place and cause, "
        "and stores the rest; the exit status is then 1.",
    .example = "relix ingest logs/ --batch nightly-42",
    .options =
        (const struct command_option[]){
            {"dry-run", NULL,
             "store nothing; show what would be stored and which metrics it allows"},
            {"replace", NULL,
             "make these versions of the runs count, even if they are older or were retracted"},
            {"reread", NULL, "read the files even if none has changed since the last ingest"},
            {0},
        },
    .groups = OPTIONS_READING,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
