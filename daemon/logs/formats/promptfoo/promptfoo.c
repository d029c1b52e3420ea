/* promptfoo's output. The JSON file has the rows under results.results, and names the evaluation.
 * The JSON Lines file has the rows alone, in the order in which they ended. */
#include "daemon/logs/formats/promptfoo/promptfoo.h"

#include "daemon/logs/formats/paths.h"
#include "daemon/logs/record/pattern.h"

#define ROWS "results.results"

static const char *const identity_lines[] = {
    "id",
    "testIdx",
    "promptIdx",
    "latencyMs",
    "provider.id",
    "provider.label",
    "prompt.label",
    "testCase.description",
    "testCase.vars type hash",
    NULL,
};

static const char *const header_lines[] = {
    "evalId", "results.timestamp", "results.stats", "config.providers", "config.description", NULL,
};

struct rows {
    json_t *header;    /* for JSON Lines, the JSON file of the same name, if there is one */
    json_t *in_header; /* the marks of that file's rows, as keys */
    json_t *questions; /* for tell_questions_apart */
};

/* What a row has alike in both files, and seldom in two evaluations. The caller frees it. */
static char *mark_of(const json_t *row)
{
    return g_strdup_printf("%.0f:%.0f:%.0fms", pick_number(row, "testIdx"),
                           pick_number(row, "promptIdx"), pick_number(row, "latencyMs"));
}

/* testIdx is no task: each repeat has its own. */
static void put_task(json_t *run, struct rows *rows, const json_t *row)
{
    g_autofree char *vars = pick_label(row, "testCase.vars#");

    put_format(run, "task", "vars-%.12s", vars);
    put(run, "task", pick(row, "testCase.description"));
    tell_questions_apart(run, rows->questions, vars);
}

static json_t *provider_config(const json_t *header, const json_t *row)
{
    json_t *name = pick_first(row, LIST("provider.label", "provider.id")), *provider;
    size_t index;

    json_array_foreach (pick(header, "config.providers"), index, provider) {
        if (json_equal(pick_first(provider, LIST("label", "id")), name))
            return pick(provider, "config");
    }
    return NULL;
}

static void put_agent(json_t *agent, const json_t *header, const json_t *row)
{
    json_t *settings = put_object(agent, "settings");

    put(agent, "model", pick_first(row, LIST("provider.label", "provider.id")));
    json_object_update(settings, provider_config(header, row));
    put(settings, "prompt", pick(row, "prompt.label"));
    if (pick(row, "provider.label"))
        put(settings, "provider", pick(row, "provider.id"));
}

static void put_identity(struct reading *reading, json_t *run, const json_t *header,
                         const json_t *row)
{
    g_autofree char *mark = mark_of(row);
    const char *evaluation = pick_text(header, "evalId") ?: pick_text(header, "results.timestamp");

    if (!evaluation && !reading->options->batch)
        reading_notice(reading, "promptfoo's JSON Lines do not name their evaluation; give each "
                                "its own --batch, and do not ingest its JSON file as well");
    put_format(run, "id", "%s:%s", evaluation ?: reading->options->batch ?: pick_text(row, "id") ?: "", mark);
    put_text(run, "batch", evaluation);
    put(run, "finished_at", pick(header, "results.timestamp"));
}

/* Its errors are failures, and a grader's failure is one too. */
static void compare_with_stats(struct reading *reading, const json_t *stats)
{
    double passed = pick_number(stats, "successes");
    double runs = passed + pick_number(stats, "failures") + number_or(pick(stats, "errors"), 0);

    reading_compare(reading, (struct headline){"a pass rate of", passed / runs, runs, true, true});
}

static bool read_row(struct reading *reading, const struct record *record, void *context)
{
    struct rows *rows = context;
    const json_t *row = record->value;

    if (!record->list && pick(row, "results")) {
        compare_with_stats(reading, pick(row, "results.stats"));
        return true;
    }
    if (!pick(row, "provider"))
        return reject_foreign(reading, record, "provider");
    /* The JSON file beside it may be left from an earlier evaluation. */
    g_autofree char *mark = mark_of(row);
    const json_t *header = record->list                             ? record->document
                           : json_object_get(rows->in_header, mark) ? rows->header
                                                                    : NULL;
    json_auto_t *run = json_object();
    put_agent(put_object(run, "agent"), header, row);
    put(run, "benchmark", pick(header, "config.description"));
    put_task(run, rows, row);
    put_identity(reading, run, header, row);
    promptfoo_put_row(reading, run, row);
    return reading_emit(reading, run, row, record->line);
}

/* Tasks get their names in the order of the JSON file, so that both files agree on them. */
static void read_json_beside(struct reading *reading, struct rows *rows)
{
    g_autofree char *name = path_name_swapped(reading->path, ".jsonl", ".json");
    g_autoptr(shape_t) shape = shape_new();
    struct error err = {0};
    json_t *row;
    size_t index;

    shape_add(shape, "", header_lines);
    shape_add(shape, ROWS "[]", identity_lines);
    rows->header = name ? reading_sibling(reading, name, shape, &err) : NULL;
    if (!rows->header && err.kind)
        notice_damaged(reading, &err);
    json_array_foreach (pick(rows->header, ROWS), index, row) {
        g_autofree char *mark = mark_of(row);
        json_auto_t *run = json_object();
        put(rows->in_header, mark, json_true());
        put_task(run, rows, row);
    }
}

static bool is_row(const json_t *record)
{
    return has_members(record, LIST("provider", "promptIdx", "testIdx"));
}

static bool is_csv(const struct source_start *start)
{
    static struct pattern heading = {
        "\\A[^\\n{]*,\"?\\[[^\\]\\n]+\\] "
        "(?:.*,Status,Score,Named Scores|(?s:.*?)\\[(?:PASS|FAIL)\\])"};
    return !start->record && pattern_matches(&heading, start->head);
}

static void read_rows(struct reading *reading)
{
    bool is_lines = is_row(reading->start->record);
    const char *under = is_lines ? "" : ROWS "[]";
    g_autoptr(shape_t) shape = reading_shape(reading, under, identity_lines);
    json_auto_t *in_header = json_object(), *questions = json_object();
    struct rows rows = {NULL, in_header, questions};

    if (is_csv(reading->start)) {
        reading_refuse(reading, "promptfoo's CSV does not say which task a row is of; write its "
                                "JSON instead, with -o results.json");
        return;
    }
    shape_add(shape, under, promptfoo_row_lines);
    if (is_lines) {
        read_json_beside(reading, &rows);
    } else {
        shape_add(shape, "", header_lines);
        shape_add(shape, "", LIST(ROWS " each"));
    }
    reading_shape_transcript(reading, shape, under, promptfoo_transcript_lines);
    /* The names lie on both sides of the rows, so these wait for a member that never comes. */
    reading_scan(reading, &(struct scan_plan){shape, read_row, &rows, LIST("")});
    json_decref(rows.header);
}

static bool recognises(const struct source_start *start)
{
    return is_row(start->record) || is_csv(start) ||
           (has_members(start->record, LIST("evalId")) && pick(start->record, "results.version"));
}

static bool is_companion(const struct source_start *start)
{
    g_autofree char *json = path_name_swapped(start->path, ".csv", ".json");
    g_autofree char *lines = path_name_swapped(start->path, ".csv", ".jsonl");

    return json && start->root && is_csv(start) &&
           (path_has_sibling(start, json) || path_has_sibling(start, lines));
}

const struct format format_promptfoo = {
    .name = "promptfoo",
    .summary = "promptfoo's output, as JSON or JSON Lines",
    .recognises = recognises,
    .is_companion = is_companion,
    .read = read_rows,
    .is_harness = true,
    .single_pass = true,
    .yields_to_fields = true,
};
