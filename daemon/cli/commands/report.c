#include <string.h>

#include "daemon/cli/loading.h"
#include "daemon/cli/print/report_text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"
#include "daemon/publish/data/documents.h"
#include "daemon/publish/site.h"

/* Nobody else uses the store, so the method options can simply become its settings. */
static struct receipt *load_into_throwaway(struct invocation *call, struct error *err)
{
    json_object_update(json_object_at(call->config, "method"), (json_t *)call->scope.method);
    json_object_clear((json_t *)call->scope.method);
    if (!loading_check_paths(call, err) || !session_open_throwaway(call, err))
        return NULL;
    if (!call->quiet && (call_has(call, "db") || call_has(call, "data-dir")))
        print_message("note: with paths, report neither reads nor changes your store; "
                      "to keep these runs there, use 'relix ingest'");

    struct committer *committer = committer_start(call->store);
    struct receipt *receipt = loading_run(call, committer, NULL, err);
    committer_stop(committer);
    if (receipt && !call->quiet) {
        g_autofree char *summary = loading_summary(receipt);
        print_message("%s", summary);
    }
    return receipt;
}

static bool refuse_reading_options(const struct invocation *call, struct error *err)
{
    for (const struct read_option *o = read_option_table; o->name; o++) {
        if (call_has(call, o->name) && strcmp(o->name, "agent") != 0 &&
            strcmp(o->name, "benchmark") != 0)
            return error_set(err, ERR_USAGE, "--%s says how to read a log, and no log is named%s",
                             o->name,
                             strcmp(o->name, "batch") ? "" : "; did you mean --only-batch?");
    }
    return true;
}

static bool show(const struct invocation *call, struct snapshot *snapshot, struct error *err)
{
    const char *site = call_text(call, "site");
    /* With paths, these two are reading options. */
    const char *benchmark = call->operand_count ? NULL : call_text(call, "benchmark");
    const char *agent = call->operand_count ? NULL : call_text(call, "agent");
    g_autoptr(Arena) arena = arena_new();
    struct index index;

    if (!index_select(snapshot_index(snapshot), benchmark, agent, &index, arena, err) ||
        (site && !site_publish(snapshot, site_settings_of(call->config), print_warning, site, err)))
        return false;
    if (call->json) {
        json_auto_t *document = document_of_index(&index);
        print_json(document);
    } else {
        report_print(&index, call_has(call, "details") || agent);
    }
    if (site && !call->quiet)
        print_message("wrote the site to %s", site);
    return true;
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    g_autoptr(Receipt) receipt = call->operand_count ? load_into_throwaway(call, err) : NULL;
    if (call->operand_count ? !receipt : !refuse_reading_options(call, err))
        return EXIT_TROUBLE;

    struct snapshot *snapshot = session_snapshot(call, err);
    if (snapshot && receipt)
        snapshot_note_rejects(snapshot, receipt->counts.rejected);
    bool shown = snapshot && show(call, snapshot, err);
    snapshot_free(snapshot);
    if (!shown)
        return EXIT_TROUBLE;
    return receipt ? loading_status(receipt) : EXIT_DONE;
}

const struct command command_report = {
    .name = "report",
    .operands = "[PATH...]",
    .summary = "print the reliability index",
    .description =
        "Prints the index of the stored runs, with 95% intervals; --agent and --benchmark then "
        "pick the results to print. Given paths, it reports on those logs alone, in a database "
        "that it removes afterwards. With --json it prints the index.json document.",
    .example = "relix report logs/ --site out",
    .options =
        (const struct command_option[]){
            {"site", "DIR", "also write the site to this directory"},
            {"details", NULL, "print every metric of every result"},
            {0},
        },
    .groups = OPTIONS_READING | OPTIONS_METHOD | OPTIONS_FILTER | OPTIONS_TASK_DATES,
    .most_operands = SIZE_MAX,
    .run = run,
};
