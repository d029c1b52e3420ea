/* MLE-bench grading reports: one document with a report for each submission. A competition's score
 * is on a scale of its own, so only the verdicts are read. */
#include "daemon/logs/formats/harness.h"

#define BARS "any_medal", "gold_medal", "above_median", "valid_submission"

/* Grading the same submissions again writes another report into their directory, with new times. A
 * submission keeps the time of the first report that the walk met. */
static void put_id(struct reading *reading, json_t *run, json_t *seen, const json_t *report)
{
    g_autofree char *directory = g_path_get_dirname(reading->path ? reading->path : "");
    g_autofree char *competition = pick_label(report, "competition_id");
    g_autofree char *path = pick_label(report, "submission_path");
    g_autofree char *score = pick_label(report, "score"), *time = pick_label(report, "created_at");
    g_autofree char *submission = g_strjoin("\n", directory, competition, path, score, NULL);
    g_autofree char *key =
        g_strdup_printf("%s\n%" JSON_INTEGER_FORMAT, submission, count_up(seen, submission));

    put_text(run, "id", reading_remember(reading, key, time));
}

static bool read_report(struct reading *reading, const struct record *record, void *seen)
{
    const json_t *report = record->value;
    const char *bar = reading->options->scorer;

    if (!record->list) {
        double runs = pick_number(report, "total_runs");
        double rate = bar ? NAN : pick_number(report, "total_medals") / runs;
        reading_compare(reading,
                        (struct headline){"a medal rate of", rate, runs, .counts_successes = true});
        return true;
    }
    json_auto_t *run = json_pack("{ss}", "benchmark", "mle-bench");
    put(run, "task", pick(report, "competition_id"));
    put_id(reading, run, seen, report);
    put(run, "finished_at", pick(report, "created_at"));
    put(run, "success", pick(report, bar ? bar : "any_medal"));
    return reading_emit(reading, run, report, record->line);
}

static void read_reports(struct reading *reading)
{
    const char *bar = reading->options->scorer;
    json_auto_t *seen = json_object();
    g_autoptr(shape_t) shape =
        reading_shape(reading, "competition_reports[]",
                      LIST("competition_id", "submission_path", "score", "created_at", BARS));

    if (bar && !g_strv_contains(LIST(BARS), bar)) {
        g_autofree char *bars = g_strjoinv(", ", (char **)LIST(BARS));
        reading_refuse(reading, "--scorer %s is not in this log, which has: %s", bar, bars);
        return;
    }
    shape_add(shape, "", LIST("total_runs", "total_medals", "competition_reports each"));
    reading_scan(reading, &(struct scan_plan){shape, read_report, seen});
}

static bool recognises(const struct source_start *start)
{
    return has_members(start->record, LIST("total_runs", "competition_reports"));
}

const struct format format_mle_bench = {
    .name = "mle-bench",
    .summary = "MLE-bench grading reports",
    .recognises = recognises,
    .read = read_reports,
    .is_harness = true,
    .single_pass = true,
    .yields_to_fields = true,
};
