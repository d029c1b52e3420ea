#include "daemon/base/text.h"
#include "daemon/cli/loading.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/record_options.h"
#include "daemon/cli/session.h"
#include "daemon/logs/record/kinds/annotation_record.h"
#include "daemon/store/annotations/upload.h"

/* All but the first two are reading options. */
static const struct command_option options[] = {
    {"annotator", "NAME",
     "who made the annotations; without this, each record names its annotator"},
    {"random-sample", NULL, "these are people's labels on runs that were picked at random"},
    {"agent", "NAME", "the agent of every run"},
    {"benchmark", "NAME", "the benchmark of every run"},
    {"condition", "NAME", "the condition of every run"},
    {"variant", "NAME", "the variant of every run"},
    {"batch", "NAME", "the batch of every run"},
    {"threshold", "NUMBER", "the lowest score that is a success (default: 1)"},
    {"confidence-scale", "NUMBER", "the confidence that means certain (default: 1)"},
    {"field", "NAME=PATH", "take a field from this column or JSON path", true},
    {0},
};

static const char *const reading_options[] = {"agent", "benchmark", "condition",        "variant",
                                              "batch", "threshold", "confidence-scale", "field",
                                              NULL};

static struct receipt *store_files(struct invocation *call, struct error *err)
{
    struct annotation_upload *upload = annotation_upload_new(
        call->db, call->reading, call_text(call, "annotator"), g_get_user_name(), err);
    bool read = true;

    if (!upload)
        return NULL;
    if (call_has(call, "random-sample"))
        annotation_upload_declare_random(upload);
    for (char **path = call->operands; read && *path; path++)
        read = logs_read_path(*path, call->reading, annotation_upload_sink(upload), err);
    struct receipt *receipt = read ? receipt_copy(annotation_upload_receipt(upload)) : NULL;
    annotation_upload_free(upload);
    return receipt;
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    if (!record_options_take(call, &annotation_kind, reading_options, err) ||
        !loading_check_paths(call, err) || !session_connect(call, err))
        return EXIT_TROUBLE;
    g_autoptr(Receipt) receipt = store_files(call, err);
    if (!receipt)
        return EXIT_TROUBLE;

    json_auto_t *answer = receipt_to_json(receipt);
    size_t duplicates = receipt->counts.duplicates;
    loading_print_remarks(call, receipt);
    if (call->json)
        print_json(answer);
    else if (!call->quiet)
        print_text(STYLE_PLAIN, 0, "%zu accepted, %zu duplicate%s, %zu rejected",
                   (size_t)receipt->counts.accepted, duplicates, text_plural((double)duplicates),
                   (size_t)receipt->counts.rejected);
    return loading_status(receipt);
}

const struct command command_annotate = {
    .name = "annotate",
    .operands = "FILE...",
    .summary = "add grades, confidences or violations to stored runs",
    .description = "Reads JSON Lines or a table. Each record names a stored run, by run_key or by "
                   "agent, benchmark, task and whichever of id, trial, condition, variant and "
                   "batch make it unique. It holds any of success, score, rubric, confidence, "
                   "violations, abstained, tags and note. An annotation fills what the log left "
                   "empty, and never changes the run itself. The command rejects a record that "
                   "fits no run or several, and stores the rest; the exit status is then 1.",
    .example = "relix annotate labels.csv --annotator alice",
    .options = options,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
