#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"
#include "daemon/store/retraction.h"

static const struct command_option options[] = {
    {"source", "SOURCE", "a file, a directory, or a source's name, digest or number"},
    {"batch", "NAME", "every run of this batch, also those still to come"},
    {"annotator", "NAME", "every annotation by this annotator, also those still to come"},
    {"agent", "NAME", "with --batch or --annotator: of this agent only"},
    {"benchmark", "NAME", "with --batch or --annotator: on this benchmark only"},
    {"reason", "TEXT", "why, for the record"},
    {"purge", NULL, "delete the runs or annotations; this cannot be undone"},
    {"undo", "NUMBER", "bring back what a retraction withdrew"},
    {"dry-run", NULL, "show what would change, and change nothing"},
    {"list", NULL, "show all retractions"},
    {0},
};

static bool check_use(const struct invocation *call, struct error *err)
{
    int narrowable = call_has(call, "batch") + call_has(call, "annotator");
    int makes = call_has(call, "source") + narrowable;

    if (makes + call_has(call, "undo") + call_has(call, "list") != 1)
        return error_set(err, ERR_USAGE,
                         "give one of --source, --batch, --annotator, --undo and --list");
    if (!narrowable && (call_has(call, "agent") || call_has(call, "benchmark")))
        return error_set(err, ERR_USAGE,
                         "--agent and --benchmark narrow a --batch or an --annotator");
    if (!makes && (call_has(call, "purge") || call_has(call, "reason")))
        return error_set(err, ERR_USAGE,
                         "--purge and --reason go with --source, --batch or --annotator");
    for (const struct command_option *option = options; option->name; option++) {
        const char *text = option->argument ? call_text(call, option->name) : NULL;
        if (text && (!*text || !g_utf8_validate(text, -1, NULL)))
            return error_set(err, ERR_USAGE, "--%s: expected text in UTF-8", option->name);
    }
    return true;
}

static void print_results(const json_t *results, const char *counted, const char *heading)
{
    struct table *table = table_new((const char *[]){"Benchmark", "Agent", heading, NULL});
    size_t i;
    json_t *result;

    json_array_foreach (results, i, result) {
        table_add(table, "%s", json_text_at(result, "benchmark"));
        table_add(table, "%s", json_text_at(result, "agent"));
        table_add(table, "%zu", json_count_at(result, counted));
    }
    table_print(table, 2);
}

static void print_outcome(const struct invocation *call, const json_t *outcome)
{
    bool purges = call_has(call, "purge"), undoes = call_has(call, "undo");
    bool of_annotator = json_object_get(outcome, "annotator");
    const char *counted = of_annotator ? "annotations" : purges ? "deleted" : "runs";
    const char *noun = of_annotator ? "annotation" : "run";
    size_t votes = json_count_at(outcome, purges ? "deleted_votes" : "votes");
    size_t id = json_count_at(outcome, "id"), runs = json_count_at(outcome, counted);
    size_t sources = json_count_at(outcome, "sources"), kept = json_count_at(outcome, "kept");
    g_autoptr(GString) of = g_string_new(NULL);

    if (votes)
        g_string_append_printf(of, " and %zu vote%s", votes, text_plural((double)votes));
    if (sources)
        g_string_append_printf(of, " of %zu source%s", sources, text_plural((double)sources));
    if (call_has(call, "dry-run"))
        print_text(STYLE_BOLD, 0, "This would %s %zu %s%s%s. Nothing was changed.",
                   purges   ? "delete"
                   : undoes ? "bring back"
                            : "withdraw",
                   runs, noun, text_plural((double)runs), of->str);
    else
        print_text(STYLE_BOLD, 0, "%s %zu %s %zu %s%s%s.",
                   undoes ? "Undoing retraction" : "Retraction", id,
                   purges   ? "deleted"
                   : undoes ? "brought back"
                            : "withdrew",
                   runs, noun, text_plural((double)runs), of->str);
    if (json_array_size(json_object_get(outcome, "results")) > 0)
        print_results(json_object_get(outcome, "results"), counted,
                      of_annotator ? ">Annotations" : ">Runs");
    if (kept > 0)
        print_text(STYLE_WARNING, 0,
                   "Kept: %zu run%s that other sources also sent; see the view relix.sources.",
                   kept, text_plural((double)kept));
    if (!purges && !undoes && !call_has(call, "dry-run"))
        print_text(STYLE_PLAIN, 0, "To take it back: relix retract --undo %zu", id);
}

static char *describe_target(const json_t *retraction)
{
    GString *target = g_string_new(NULL);
    for (const char *const *key =
             (const char *[]){"source", "batch", "annotator", "agent", "benchmark", NULL};
         *key; key++) {
        if (json_text_at(retraction, *key))
            g_string_append_printf(target, "%s%s %s", target->len ? ", " : "", *key,
                                   json_text_at(retraction, *key));
    }
    return g_string_free(target, FALSE);
}

static void print_list(const json_t *retractions)
{
    size_t i;
    json_t *row;

    if (json_array_size(retractions) == 0)
        print_text(STYLE_PLAIN, 0, "Nothing has been retracted.");
    json_array_foreach (retractions, i, row) {
        g_autofree char *target = describe_target(row);
        print_text(STYLE_BOLD, 0, "%zu %s: %s", json_count_at(row, "id"),
                   json_text_at(row, "state"), target);
        print_text(STYLE_PLAIN, 2, "made by %s at %s", json_text_at(row, "made_by"),
                   json_text_at(row, "made_at"));
        if (json_text_at(row, "reason"))
            print_text(STYLE_PLAIN, 2, "reason: %s", json_text_at(row, "reason"));
        if (json_text_at(row, "restored_at"))
            print_text(STYLE_PLAIN, 2, "undone by %s at %s", json_text_at(row, "restored_by"),
                       json_text_at(row, "restored_at"));
    }
}

static json_t *act(struct invocation *call, struct error *err)
{
    struct retraction retraction = {call_text(call, "source"),   call_text(call, "batch"),
                                    call_text(call, "agent"),    call_text(call, "benchmark"),
                                    call_text(call, "reason"),   call_has(call, "purge"),
                                    call_text(call, "annotator")};
    size_t undone = 0;

    if (!check_use(call, err) || !call_count(call, "undo", 1, INT32_MAX, &undone, err) ||
        !session_connect(call, err))
        return NULL;
    if (call_has(call, "list"))
        return retraction_list(call->db, err);
    if (undone)
        return retraction_undo(call->db, (int64_t)undone, call_has(call, "dry-run"), err);
    return retraction_make(call->db, &retraction, call_has(call, "dry-run"), err);
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    json_auto_t *answer = act(call, err);
    if (!answer)
        return EXIT_TROUBLE;
    if (call->json)
        print_json(answer);
    else if (call_has(call, "list"))
        print_list(answer);
    else
        print_outcome(call, answer);
    return EXIT_DONE;
}

const struct command command_retract = {
    .name = "retract",
    .summary = "withdraw a bad source, batch or annotator from the metrics",
    .description =
        "The runs stay stored but count in no metric, and relix records who withdrew them and why. "
        "Where a withdrawn run had replaced an earlier version, that version counts again. Sending "
        "the same log again does not bring it back; --undo does.",
    .example = "relix retract --batch nightly-0412 --reason 'the sandbox had no network'",
    .options = options,
    .run = run,
};
