#include "daemon/cli/loading.h"

#include <string.h>
#include <unistd.h>

#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/store/ingest/ingest.h"

enum { PROGRESS_MICROSECONDS = 200000, REJECTS_PRINTED = 50 };

struct progress {
    bool shown;
    gint64 due;
    uint64_t runs, files;
    json_t *names;
};

bool loading_check_paths(const struct invocation *call, struct error *err)
{
    for (char **path = call->operands; *path; path++) {
        if (strcmp(*path, "-") != 0 && access(*path, R_OK) != 0)
            return error_errno(err, "cannot read %s", *path);
    }
    return true;
}

static void show_progress(struct progress *progress)
{
    if (!progress->shown || g_get_monotonic_time() < progress->due)
        return;
    progress->due = g_get_monotonic_time() + PROGRESS_MICROSECONDS;
    fprintf(stderr, "\rreading: %" G_GUINT64_FORMAT " runs, %" G_GUINT64_FORMAT " files done\033[K",
            progress->runs, progress->files);
}

static void on_run(const struct run *run, void *context)
{
    struct progress *progress = context;
    progress->runs++;
    show_progress(progress);
    if (progress->names) {
        json_t *agents = json_object_at(progress->names, run->benchmark);
        json_int_t runs = json_integer_value(json_object_get(agents, run->agent));
        json_object_set_new(agents, run->agent, json_integer(runs + 1));
    }
}

static void on_source(const struct source *source, void *context)
{
    struct progress *progress = context;
    (void)source;
    progress->files++;
    show_progress(progress);
}

static void print_rejects(const json_t *receipt)
{
    const json_t *rejects = json_object_get(receipt, "rejected");
    size_t printed = MIN(json_array_size(rejects), REJECTS_PRINTED);
    double more = json_number_at(receipt, "rejected_count") - (double)printed;

    for (size_t i = 0; i < printed; i++) {
        const json_t *reject = json_array_get(rejects, i);
        const char *source = json_text_at(reject, "source");
        double line = json_number_at(reject, "line");
        if (line > 0)
            print_message("%s:%.0f: %s", source, line, json_text_at(reject, "message"));
        else
            print_message("%s: %s", source, json_text_at(reject, "message"));
    }
    if (more > 0)
        print_message("%.0f more were rejected; --json lists up to %d", more, RECEIPT_MAX_REJECTS);
}

void loading_print_remarks(const struct invocation *call, const json_t *receipt)
{
    const json_t *notices = json_object_get(receipt, "notices");

    print_rejects(receipt);
    for (size_t i = 0; !call->quiet && i < json_array_size(notices); i++)
        print_message("note: %s", json_string_value(json_array_get(notices, i)));
}

/* What was read before a failure is still committed. */
static bool read_paths(const struct invocation *call, struct ingest *ingest, struct error *err)
{
    struct error later;
    bool read = true;
    for (char **path = call->operands; read && *path; path++)
        read = logs_read_path(*path, call->reading, ingest_sink(ingest), err);
    return ingest_finish(ingest, read ? err : &later) && read;
}

json_t *loading_run(const struct invocation *call, struct committer *committer, json_t *names,
                    struct error *err)
{
    struct progress progress = {!call->quiet && isatty(STDERR_FILENO), .names = names};
    struct ingest *ingest =
        ingest_new(committer, &(struct ingest_options){call->reading, g_get_user_name(),
                                                       call_has(call, "replace"), on_run, on_source,
                                                       &progress});
    json_t *receipt =
        read_paths(call, ingest, err) ? receipt_to_json(ingest_receipt(ingest)) : NULL;

    ingest_free(ingest);
    if (progress.due)
        fputs("\r\033[K", stderr);
    if (receipt)
        loading_print_remarks(call, receipt);
    if (receipt && !call->quiet && progress.runs == 0 && loading_status(receipt) == EXIT_DONE)
        print_message("note: no runs were found");
    return receipt;
}

char *loading_summary(const json_t *receipt)
{
    double duplicates = json_number_at(receipt, "duplicates");
    double files = json_number_at(receipt, "sources"), skipped = json_number_at(receipt, "skipped");
    GString *summary = g_string_new(NULL);

    g_string_printf(summary, "%.0f accepted, %.0f duplicate%s, %.0f revised, %.0f rejected",
                    json_number_at(receipt, "accepted"), duplicates, text_plural(duplicates),
                    json_number_at(receipt, "revised"), json_number_at(receipt, "rejected_count"));
    g_string_append_printf(summary, ", from %.0f file%s", files, text_plural(files));
    if (skipped > 0)
        g_string_append_printf(summary, "; %.0f companion file%s skipped", skipped,
                               text_plural(skipped));
    return g_string_free(summary, FALSE);
}

enum exit_status loading_status(const json_t *receipt)
{
    return json_number_at(receipt, "rejected_count") > 0 ? EXIT_REJECTED : EXIT_DONE;
}
