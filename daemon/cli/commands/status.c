#include "daemon/store/status.h"

#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"

enum { VALUE_COLUMN = 16 };

static void print_fact(const char *label, const char *format, ...) PRINTF_LIKE(2);
static void print_fact(const char *label, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    print_item(0, label, VALUE_COLUMN, text);
}

static void print_site(const json_t *site)
{
    const char *host = json_text_at(site, "host"), *directory = json_text_at(site, "directory");

    if (json_text_at(site, "published_at"))
        print_fact("Last publish", "%s, snapshot %zu, to %s:%s", json_text_at(site, "published_at"),
                   json_count_at(site, "snapshot"), host, directory);
    if (json_text_at(site, "failure"))
        print_fact("Publish FAILED", "%s, to %s:%s: %s", json_text_at(site, "failed_at"), host,
                   directory, json_text_at(site, "failure"));
}

static void print_summary(const json_t *summary)
{
    const json_t *sites = json_object_get(summary, "sites");
    const char *received = json_text_at(summary, "last_received_at");
    g_autofree char *size = g_format_size((guint64)json_number_at(summary, "database_bytes"));

    print_fact("Runs", "%zu", json_count_at(summary, "runs"));
    print_fact("Results", "%zu (agents: %zu, benchmarks: %zu)", json_count_at(summary, "results"),
               json_count_at(summary, "agents"), json_count_at(summary, "benchmarks"));
    print_fact("Stale results", "%zu", json_count_at(summary, "stale_results"));
    print_fact("Sources", "%zu%s%s", json_count_at(summary, "sources"),
               received ? ", the last at " : "", received ? received : "");
    if (json_count_at(summary, "rejects") > 0)
        print_fact("Rejects", "%zu, %zu in the last day; the view relix.rejects says why",
                   json_count_at(summary, "rejects"), json_count_at(summary, "rejects_last_day"));
    else
        print_fact("Rejects", "0");
    print_fact("Retractions", "%zu", json_count_at(summary, "retractions"));
    print_fact("Database", "%s", size);
    if (json_text_at(summary, "snapshot_at"))
        print_fact("Snapshot", "%zu, made at %s", json_count_at(summary, "snapshot"),
                   json_text_at(summary, "snapshot_at"));
    if (!json_text_at(summary, "last_published_at"))
        print_fact("Last publish", "never");
    for (size_t i = 0; i < json_array_size(sites); i++)
        print_site(json_array_get(sites, i));
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    json_auto_t *summary = session_connect(call, err) ? status_summary(call->db, err) : NULL;
    if (!summary)
        return EXIT_TROUBLE;
    if (call->json)
        print_json(summary);
    else
        print_summary(summary);
    return EXIT_DONE;
}

const struct command command_status = {
    .name = "status",
    .summary = "show what is stored, what is stale and when it was published",
    .description = "Counts runs, rejects and stale results, and shows the last publish of each "
                   "site, with the cause if it failed. It recomputes nothing.",
    .example = "relix status --json",
    .run = run,
};
