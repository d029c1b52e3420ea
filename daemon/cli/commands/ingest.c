#include "daemon/analysis/samples/available_metrics.h"
#include "daemon/cli/loading.h"
#include "daemon/cli/print/report_text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"

static json_t *store_logs(struct invocation *call, struct error *err)
{
    struct committer *committer = committer_start(call->store);
    json_t *receipt = loading_run(call, committer, NULL, err);
    committer_stop(committer);
    return receipt;
}

/* The real ingest, in a transaction that is rolled back. */
static json_t *ingest_dry_run(struct invocation *call, struct error *err)
{
    if (!db_begin(call->db, err))
        return NULL;
    struct committer *committer = committer_start_dry_run(call->db);
    json_auto_t *names = json_object();
    json_auto_t *receipt = loading_run(call, committer, names, err);
    committer_stop(committer);

    json_t *results = receipt ? available_metrics_describe(call->db, names, err) : NULL;
    db_end(call->db, false, NULL);
    if (!results)
        return NULL;
    json_object_update_new(receipt, json_pack("{sb, so}", "dry_run", true, "results", results));
    return json_incref(receipt);
}

static void print_available_metrics(const json_t *result)
{
    g_autofree char *measured = json_join(json_object_get(result, "metrics"), ", ");

    print_heading("%s on %s", json_text_at(result, "agent"), json_text_at(result, "benchmark"));
    print_text(STYLE_PLAIN, 2, "Runs read: %.0f. It would then have %.0f, on %.0f tasks.",
               json_number_at(result, "runs_read"),
               json_number_at(json_object_get(result, "runs"), "total"),
               json_number_at(result, "tasks"));
    print_text(STYLE_PLAIN, 2, "Measured: %s.", *measured ? measured : "nothing");
    report_print_unmeasured(json_object_get(result, "unmeasured"), 2);
}

static void print_receipt(const json_t *receipt)
{
    const json_t *results = json_object_get(receipt, "results");
    g_autofree char *summary = loading_summary(receipt);

    if (results)
        print_text(STYLE_PLAIN, 0, "Dry run: nothing was stored. A real one would give");
    print_text(STYLE_PLAIN, 0, "%s", summary);
    for (size_t i = 0; i < json_array_size(results); i++)
        print_available_metrics(json_array_get(results, i));
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    bool dry = call_has(call, "dry-run");
    if (dry)
        call->keeps_settings = true;
    if (!loading_check_paths(call, err) || !session_connect(call, err))
        return EXIT_TROUBLE;
    json_auto_t *receipt = dry ? ingest_dry_run(call, err) : store_logs(call, err);
    if (!receipt)
        return EXIT_TROUBLE;
    if (call->json)
        print_json(receipt);
    else if (dry || !call->quiet)
        print_receipt(receipt);
    return loading_status(receipt);
}

const struct command command_ingest = {
    .name = "ingest",
    .operands = "PATH...",
    .summary = "store the runs in log files and directories",
    .description =
        "Reads files, directories or standard input (-) and stores their runs. Formats are "
        "recognised by content. A run that is already stored is a duplicate and changes "
        "nothing, so running it again is safe. A bad record is rejected with its place and "
        "cause, and the rest is stored; the exit status is then 1.",
    .example = "relix ingest logs/ --batch nightly-42",
    .options =
        (const struct command_option[]){
            {"dry-run", NULL,
             "store nothing; show what would be stored and which metrics it allows"},
            {"replace", NULL, "make these versions of the runs current, even if seen before"},
            {0},
        },
    .groups = OPTIONS_READING,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
