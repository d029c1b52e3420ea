#include "daemon/base/config.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"
#include "daemon/publish/data/describe.h"
#include "daemon/publish/site.h"
#include "daemon/store/status.h"

static void report(const struct invocation *call, int64_t snapshot, size_t results,
                   const char *directory)
{
    g_autofree char *shown = g_filename_display_name(directory);
    if (call->json) {
        json_auto_t *receipt =
            json_pack("{ss so sI}", "directory", shown, "snapshot", describe_snapshot(snapshot),
                      "results", (json_int_t)results);
        print_json(receipt);
    } else if (!call->quiet) {
        g_autofree char *front = g_build_filename(shown, "index.html", NULL);
        print_message("published %zu result%s; open %s", results, text_plural(results), front);
    }
}

/* For `relix status`. A preview is no stored snapshot, so it leaves no record. */
static void record(struct invocation *call, int64_t snapshot, const char *directory,
                   const char *failure)
{
    struct error problem = {0};
    if (snapshot > 0 && !status_record_publish(call->db, directory, snapshot, failure, &problem))
        print_message("cannot note this publish for relix status: %s", problem.message);
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    const char *directory = call_text(call, "site");
    if (!directory)
        directory = json_string_value(config_get(call->config, "site", "directory"));
    if (!directory) {
        error_set(err, ERR_USAGE,
                  "say where to publish: --site DIR, or directory under [site] in the config file");
        return EXIT_TROUBLE;
    }
    struct snapshot *snapshot =
        session_connect_to_publish(call, err) ? session_snapshot(call, err) : NULL;
    if (!snapshot)
        return EXIT_TROUBLE;
    bool ok = site_publish(snapshot, site_settings_of(call->config), print_warning, directory, err);
    int64_t number = snapshot_index(snapshot)->snapshot;
    size_t results = index_count_results(snapshot_public_index(snapshot));
    snapshot_free(snapshot);
    record(call, number, directory, ok ? NULL : err->message);
    if (ok)
        report(call, number, results, directory);
    return ok ? EXIT_DONE : EXIT_TROUBLE;
}

static const struct command_option options[] = {
    {"site", "DIR", "where to write; by default, [site] directory of the config file"},
    {0},
};

const struct command command_publish = {
    .name = "publish",
    .summary = "write the public tracker as static files",
    .description = "Brings the metrics up to date and writes the site: pages, JSON, CSV, badges "
                   "and a feed. It leaves files that relix did not write alone.",
    .example = "relix publish --site /var/www/tracker",
    .options = options,
    .groups = OPTIONS_METHOD,
    .run = run,
};
