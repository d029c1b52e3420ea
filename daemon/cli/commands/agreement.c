#include "daemon/analysis/decide/notes.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/base/text.h"
#include "daemon/cli/decision.h"
#include "daemon/cli/loading.h"
#include "daemon/cli/print/agreement/print.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"
#include "daemon/logs/record/value.h"

enum { LISTED = 10, MOST_TRUTHS = 50 };

/* Fails on the first of the NULL-ended options that was given. */
static bool refuse_options(const struct invocation *call, const char *const *options,
                           const char *why, struct error *err)
{
    for (; *options; options++) {
        if (call_has(call, *options))
            return error_set(err, ERR_USAGE, "--%s %s", *options, why);
    }
    return true;
}

static bool check_options(const struct invocation *call, struct error *err)
{
    static const char *const of_runs[] = {"sample", "agent", "benchmark",  "on",
                                          "since",  "until", "only-batch", NULL};
    static const char *const of_comparing[] = {"truth", "judge", "on", "positive", "limit", NULL};

    if (call->operand_count > 0 &&
        !refuse_options(call, of_runs, "is for stored runs, and a table is named", err))
        return false;
    if (call_has(call, "sample"))
        return refuse_options(call, of_comparing, "does not go with --sample", err);
    return refuse_options(call, (const char *[]){"unlabelled", NULL}, "needs --sample", err) &&
           ((call_has(call, "truth") && call_has(call, "judge")) ||
            error_set(
                err, ERR_USAGE,
                "name the annotators with --truth and --judge, or draw a sheet with --sample"));
}

/* It starts a transaction, for the caller to end. */
static bool find_runs(struct invocation *call, struct run_query *query, struct arena *arena,
                      struct error *err)
{
    return db_begin_reading(call->db, err) &&
           decision_find_runs(call, call_text(call, "agent"), query, arena, err);
}

static void describe_sheet(const struct sheet *sheet)
{
    size_t rows = sheet->rows->len, bare = 0;

    for (size_t i = 0; i < rows; i++)
        bare += !g_array_index(sheet->rows, struct sheet_row, i).messages;
    print_message("drew %zu of %zu runs; fill in success from the top down, and store the sheet "
                  "with 'relix annotate FILE --annotator NAME'",
                  rows, sheet->runs);
    if (bare > 0)
        print_message("note: %zu of them have no transcript to show; ingest their logs again with "
                      "--transcripts",
                      bare);
}

static enum exit_status draw(struct invocation *call, const struct method *method,
                             struct error *err)
{
    struct sheet_request request = {.seed = method->seed,
                                    .only_unlabelled = call_has(call, "unlabelled")};
    g_autoptr(Arena) arena = arena_new();
    struct sheet sheet = {0};
    bool drawn = call_count(call, "sample", 1, SHEET_MAX_ROWS, &request.size, err) &&
                 session_connect(call, err) &&
                 db_end(call->db,
                        find_runs(call, &request.query, arena, err) &&
                            sheet_draw(call->db, &request, &sheet, err),
                        err);

    g_assert(!drawn || sheet.rows);
    if (drawn)
        (call->json ? sheet_print_json : sheet_print_csv)(&sheet);
    if (drawn && !call->quiet)
        describe_sheet(&sheet);
    sheet_clear(&sheet);
    return drawn ? EXIT_DONE : EXIT_TROUBLE;
}

/* Those of --truth, which may be lists, and then the judge. */
static GStrv list_annotators(const struct invocation *call, struct error *err)
{
    g_autofree char *truths = g_strjoinv(",", (char **)call_list(call, "truth"));
    g_autofree char *all = g_strjoin(",", truths, call_text(call, "judge"), NULL);
    g_auto(GStrv) names = g_strsplit(all, ",", -1);

    if (strchr(call_text(call, "judge"), ',') || g_strv_length(names) > MOST_TRUTHS + 1 ||
        !g_utf8_validate(all, -1, NULL)) {
        error_set(err, ERR_USAGE, "expected one --judge and up to %d --truth, in UTF-8",
                  MOST_TRUTHS);
        return NULL;
    }
    for (char **name = names; *name; name++) {
        g_strstrip(*name);
        for (char **earlier = names; earlier < name; earlier++) {
            if (g_ascii_strcasecmp(*earlier, *name) != 0)
                continue;
            error_set(err, ERR_USAGE, "the annotator '%s' is named twice", *name);
            return NULL;
        }
    }
    return g_steal_pointer(&names);
}

static bool load_runs(struct invocation *call, struct items *items, struct error *err)
{
    int field = value_choose(call_text(call, "on") ?: "success", labelled_field_names, err);
    struct run_query query;

    if (field < 0)
        return error_wrap(err, "--on");
    return session_connect(call, err) &&
           db_end(call->db,
                  find_runs(call, &query, items->arena, err) &&
                      items_load_runs(items, call->db, &query, field, err),
                  err);
}

static enum exit_status answer_for(struct invocation *call, struct items *items,
                                   struct receipt *receipt, const struct method *method,
                                   struct error *err)
{
    size_t limit = LISTED;

    if (!call_count(call, "limit", 1, 1000000, &limit, err) || !loading_check_paths(call, err) ||
        !(call->operand_count > 0 ? items_read_tables(items, call->operands, receipt, err)
                                  : load_runs(call, items, err)))
        return EXIT_TROUBLE;
    loading_print_remarks(call, receipt);
    size_t rejected = receipt->counts.rejected;
    if (rejected > 0 && items->met->len == 0)
        return EXIT_TROUBLE;
    struct agreement_answer *answer =
        agreement_answer_new(items, call_text(call, "positive"), method, err);
    if (!answer)
        return EXIT_TROUBLE;
    if (rejected > 0)
        note(answer->notes, "Incomplete: part of the input was rejected (%zu error%s).", rejected,
             text_plural((double)rejected));
    if (call->json)
        agreement_print_json(answer);
    else
        agreement_print_text(answer, limit);
    agreement_answer_free(answer);
    return rejected > 0 ? EXIT_REJECTED : EXIT_DONE;
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    struct method method;

    if (!check_options(call, err) || !method_from_section(call->scope.method, &method, err))
        return EXIT_TROUBLE;
    if (call_has(call, "sample"))
        return draw(call, &method, err);
    g_auto(GStrv) annotators = list_annotators(call, err);
    if (!annotators)
        return EXIT_TROUBLE;
    struct items items = items_new((const char *const *)annotators);
    struct receipt receipt = receipt_new();
    enum exit_status status = answer_for(call, &items, &receipt, &method, err);
    receipt_clear(&receipt);
    items_clear(&items);
    return status;
}

static const struct command_option options[] = {
    {"truth", "ANNOTATOR", "whose labels are taken to be right; several vote", true},
    {"judge", "ANNOTATOR", "whose labels are checked; log is the harness's own grade"},
    {"on", "FIELD", "compare success (the default), or whether there are violations"},
    {"positive", "LABEL", "the label that the rates count as positive"},
    {"limit", "N", "list at most N tag values and N disagreements (default: 10)"},
    {"sample", "N", "write a sheet of N random runs for people to label, chosen by --seed"},
    {"unlabelled", NULL, "leave out those of the N runs that people have labelled"},
    {"agent", "NAME", "only the runs of this agent, or of AGENT@BUILD"},
    {"benchmark", "NAME", "only the runs of this benchmark"},
    {0},
};

const struct command command_agreement = {
    .name = "agreement",
    .operands = "[TABLE...]",
    .summary = "compare a judge with people, or draw runs for them to label",
    .description =
        "Compares two annotators of stored runs, or of a table with the columns item, annotator "
        "and label. It gives their agreement, Cohen's kappa, the judge's true and false positive "
        "rates and its bias, also for each agent and tag, and lists where they differ. With "
        "--sample it writes a CSV sheet of random runs without their grades. Once relix annotate "
        "has stored the filled-in sheet, reports and gates have accuracy_corrected.",
    .example = "relix agreement --truth alice --truth bob --judge log",
    .options = options,
    .groups = OPTIONS_METHOD | OPTIONS_FILTER,
    .most_operands = SIZE_MAX,
    .run = run,
};
