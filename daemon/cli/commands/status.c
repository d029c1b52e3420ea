#include "daemon/store/status.h"

#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"
#include "daemon/publish/data/describe.h"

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

static void print_site(const struct site_status *site)
{
    if (site->published_at)
        print_fact("Last publish", "%s, snapshot %lld, to %s:%s", site->published_at,
                   (long long)site->snapshot, site->host, site->directory);
    if (site->failure)
        print_fact("Publish FAILED", "%s, to %s:%s: %s", site->failed_at, site->host,
                   site->directory, site->failure);
}

static void print_status(const struct store_status *status)
{
    const char *received = status->last_received_at;
    g_autofree char *size = g_format_size(status->database_bytes);

    if (status->pending_runs > 0)
        print_fact("Runs", "%zu, of which %zu pending", status->runs, status->pending_runs);
    else
        print_fact("Runs", "%zu", status->runs);
    print_fact("Results", "%zu (agents: %zu, benchmarks: %zu)", status->results, status->agents,
               status->benchmarks);
    print_fact("Stale results", "%zu", status->stale_results);
    print_fact("Sources", "%zu%s%s", status->sources, received ? ", the last at " : "",
               received ? received : "");
    if (status->rejects > 0)
        print_fact("Rejects", "%zu, %zu in the last day; the view relix.rejects says why",
                   status->rejects, status->rejects_last_day);
    else
        print_fact("Rejects", "0");
    print_fact("Retractions", "%zu", status->retractions);
    print_fact("Database", "%s", size);
    if (status->snapshot_at)
        print_fact("Snapshot", "%lld, made at %s", (long long)status->snapshot,
                   status->snapshot_at);
    if (!status->last_published_at)
        print_fact("Last publish", "never");
    for (size_t i = 0; i < status->site_count; i++)
        print_site(&status->sites[i]);
}

static json_t *describe_site(const struct site_status *site)
{
    return json_pack("{ss, ss, so, ss?, ss?, ss?}", "host", site->host, "directory",
                     site->directory, "snapshot", describe_snapshot(site->snapshot), "published_at",
                     site->published_at, "failed_at", site->failed_at, "failure", site->failure);
}

static json_t *describe_status(const struct store_status *s)
{
    json_t *sites = json_array();
    for (size_t i = 0; i < s->site_count; i++)
        json_array_append_new(sites, describe_site(&s->sites[i]));
    return json_pack("{sI, sI, sI, sI, sI, sI, ss?, sI, sI, sI, sI, so, ss?, ss?, so, sI}", "runs",
                     (json_int_t)s->runs, "pending_runs", (json_int_t)s->pending_runs, "results",
                     (json_int_t)s->results, "agents", (json_int_t)s->agents, "benchmarks",
                     (json_int_t)s->benchmarks, "sources", (json_int_t)s->sources,
                     "last_received_at", s->last_received_at, "rejects", (json_int_t)s->rejects,
                     "rejects_last_day", (json_int_t)s->rejects_last_day, "retractions",
                     (json_int_t)s->retractions, "stale_results", (json_int_t)s->stale_results,
                     "snapshot", describe_snapshot(s->snapshot), "snapshot_at", s->snapshot_at,
                     "last_published_at", s->last_published_at, "sites", sites, "database_bytes",
                     (json_int_t)s->database_bytes);
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    g_autoptr(Arena) arena = arena_new();
    struct store_status status;

    if (!session_connect(call, err) || !status_read(call->db, &status, arena, err))
        return EXIT_TROUBLE;
    if (call->json) {
        json_auto_t *document = describe_status(&status);
        print_json(document);
    } else {
        print_status(&status);
    }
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
