#include "daemon/cli/loading.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/store/ingest/finished.h"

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

static void print_rejects(const struct receipt *receipt)
{
    const json_t *rejects = receipt->rejects;
    size_t printed = MIN(json_array_size(rejects), REJECTS_PRINTED);
    size_t more = receipt->counts.rejected - printed;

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
        print_message("%zu more were rejected; --json lists up to %d", more, RECEIPT_MAX_REJECTS);
}

void loading_print_remarks(const struct invocation *call, const struct receipt *receipt)
{
    const json_t *notices = receipt->notices;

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

static struct ingest_options options_of(const struct invocation *call)
{
    return (struct ingest_options){call->reading, g_get_user_name(), call_has(call, "replace"),
                                   on_run, on_source};
}

static struct receipt *read_logs(const struct invocation *call, struct committer *committer,
                                 struct ingest_options options, json_t *names, struct error *err)
{
    struct progress progress = {!call->quiet && isatty(STDERR_FILENO), .names = names};

    options.context = &progress;
    struct ingest *ingest = ingest_new(committer, &options);
    struct receipt *receipt =
        read_paths(call, ingest, err) ? receipt_copy(ingest_receipt(ingest)) : NULL;
    ingest_free(ingest);
    if (progress.due)
        fputs("\r\033[K", stderr);
    return receipt;
}

/* Returns the receipt, which may be NULL. */
static struct receipt *remark_on(const struct invocation *call, struct receipt *receipt)
{
    if (!receipt)
        return NULL;
    const struct ingest_counts *counts = &receipt->counts;
    loading_print_remarks(call, receipt);
    if (!call->quiet &&
        counts->accepted + counts->duplicates + counts->revised + counts->rejected == 0)
        print_message("note: no runs were found");
    return receipt;
}

struct receipt *loading_run(const struct invocation *call, struct committer *committer,
                            json_t *names, struct error *err)
{
    return remark_on(call, read_logs(call, committer, options_of(call), names, err));
}

static struct receipt *store_and_record(const struct invocation *call,
                                        const struct finished_ingest *finished, struct error *err)
{
    struct committer *committer = committer_start(call->store);
    g_autoptr(Receipt) receipt = read_logs(call, committer, *finished->options, NULL, err);

    committer_stop(committer);
    return receipt && finished_ingest_record(call->db, finished, receipt, err)
               ? g_steal_pointer(&receipt)
               : NULL;
}

struct receipt *loading_store(const struct invocation *call, struct error *err)
{
    g_auto(Inventory) inventory = inventory_new();
    struct ingest_options options = options_of(call);
    struct finished_ingest finished = {call->operands, &options};

    options.inventory = &inventory;
    if (!finished_ingest_find(call->db, &finished, err))
        return NULL;
    struct receipt *receipt =
        options.replace || call_has(call, "reread") ? NULL : finished_ingest_receipt(&finished);
    if (!receipt)
        receipt = store_and_record(call, &finished, err);
    json_decref(finished.found);
    return remark_on(call, receipt);
}

static void append_count(GString *summary, uint64_t count, const char *noun, const char *fate)
{
    if (count > 0)
        g_string_append_printf(summary, "; %" PRIu64 " %s%s %s", count, noun,
                               text_plural((double)count), fate);
}

char *loading_summary(const struct receipt *receipt)
{
    const struct ingest_counts *counts = &receipt->counts;
    GString *summary = g_string_new(NULL);

    g_string_printf(summary,
                    "%" PRIu64 " accepted, %" PRIu64 " duplicate%s, %" PRIu64 " revised, %" PRIu64
                    " rejected, from %" PRIu64 " file%s",
                    counts->accepted, counts->duplicates, text_plural((double)counts->duplicates),
                    counts->revised, counts->rejected, receipt->sources,
                    text_plural((double)receipt->sources));
    append_count(summary, receipt->skipped, "companion file", "skipped");
    append_count(summary, counts->withdrawn, "run", "under a retraction");
    append_count(summary, counts->transcripts, "transcript", "added");
    return g_string_free(summary, FALSE);
}

enum exit_status loading_status(const struct receipt *receipt)
{
    return receipt->counts.rejected > 0 ? EXIT_REJECTED : EXIT_DONE;
}
