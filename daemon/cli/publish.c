#include "daemon/base/config.h"
#include "daemon/cli/session.h"
#include "daemon/cli/terminal.h"
#include "daemon/publish/site.h"

static void report(const struct invocation *call, const json_t *index, const char *directory)
{
    size_t results = json_array_size(json_object_get(index, "results"));
    g_autofree char *shown = g_filename_display_name(directory);
    if (call->json) {
        json_auto_t *receipt =
            json_pack("{ss sO? sI}", "directory", shown, "snapshot",
                      json_object_get(index, "snapshot"), "results", (json_int_t)results);
        print_json(receipt);
    } else if (!call->quiet) {
        g_autofree char *front = g_build_filename(shown, "index.html", NULL);
        print_message("published %zu result%s; open %s", results, results == 1 ? "" : "s", front);
    }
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
    struct snapshot *snapshot = session_snapshot(call, err);
    if (!snapshot)
        return EXIT_TROUBLE;
    bool ok = site_publish(snapshot, call->config, directory, err);
    if (ok)
        report(call, snapshot_public_index(snapshot), directory);
    snapshot_free(snapshot);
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
                   "and a feed. Files that relix did not write are left alone.",
    .example = "relix publish --site /var/www/tracker",
    .options = options,
    .groups = OPTIONS_METHOD,
    .run = run,
};
