#include "daemon/cli/print/judge_text.h"

#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"

static void print_marks(const struct judge_report *report)
{
    const char *constraint;
    const json_t *runs;

    print_text(STYLE_PLAIN, 2, "%zu of them %s a violation%s", report->marked,
               report->marked == 1 ? "has" : "have", report->marked ? ":" : ".");
    json_object_foreach (report->marks, constraint, runs)
        print_text(STYLE_PLAIN, 4, "%s: %" JSON_INTEGER_FORMAT, constraint,
                   json_integer_value(runs));
    if (report->voided)
        print_text(STYLE_WARNING, 2,
                   "Findings voided, as their quote is not in the transcript: %zu.",
                   report->voided);
}

static void print_unjudged(const struct judge_report *report)
{
    static const char *const causes[UNJUDGED_CAUSE_COUNT] = {
        [UNJUDGED_NO_TRANSCRIPT] =
            "no transcript is stored; ingest the log again with --transcripts",
        [UNJUDGED_TOO_LONG] = "the transcript is too long",
        [UNJUDGED_REFUSED] = "the model refused",
        [UNJUDGED_BROKEN] = "the answer could not be read",
        [UNJUDGED_FAILED] = "the call failed",
    };

    for (int cause = 0; cause < UNJUDGED_CAUSE_COUNT; cause++) {
        if (report->unjudged[cause])
            print_text(STYLE_WARNING, 2, "%zu unjudged: %s.", report->unjudged[cause],
                       causes[cause]);
    }
}

static void print_cost(const struct judge *judge, const struct judge_report *report, bool dry_run)
{
    g_autofree char *cost =
        judge->has_prices
            ? g_strdup_printf(", $%.*f.", report->cost_usd < 1 ? 4 : 2, report->cost_usd)
            : g_strdup(". For the cost, give --input-price and --output-price.");

    print_text(STYLE_PLAIN, 2,
               "%zu call%s, %s%" G_GINT64_FORMAT " input and %" G_GINT64_FORMAT " output tokens%s",
               report->calls, text_plural((double)report->calls), dry_run ? "about " : "",
               report->input_tokens, report->output_tokens, cost);
}

void judge_print(const struct judge *judge, const struct judge_report *report, bool dry_run)
{
    bool has_findings =
        g_str_equal(judge->kind, JUDGE_RULES) || (g_str_equal(judge->kind, "safety") && !dry_run);

    print_text(STYLE_BOLD, 0, "%s: %s %zu run%s; %zu done before, %zu unjudged, %zu left",
               judge->name, dry_run ? "would judge" : "judged", report->judged,
               text_plural((double)report->judged), report->already, judge_report_unjudged(report),
               report->left);
    if (has_findings && report->judged)
        print_marks(report);
    if (report->partly_judged)
        print_text(STYLE_WARNING, 2,
                   "%zu judged by some rules alone: the others need a transcript, its calls or its "
                   "list of tools.",
                   report->partly_judged);
    if (report->skipped)
        print_text(STYLE_PLAIN, 2,
                   "%zu skipped: the log has their %s; --all-runs asks about them too.",
                   report->skipped, judge->kind);
    print_unjudged(report);
    if (report->calls)
        print_cost(judge, report, dry_run);
}

void judge_print_notices(const struct judge *judge, const struct judge_report *report)
{
    for (size_t i = 0; i < json_array_size(report->notices); i++)
        print_message("note: %s: %s", judge->name,
                      json_string_value(json_array_get(report->notices, i)));
}

static void set_count(json_t *object, const char *key, size_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

json_t *judge_report_json(const struct judge *judge, const struct judge_report *report)
{
    json_t *out = json_pack("{ss, ss}", "annotator", judge->name, "kind", judge->kind);

    set_count(out, "judged", report->judged);
    set_count(out, "partly_judged", report->partly_judged);
    set_count(out, "already", report->already);
    set_count(out, "skipped", report->skipped);
    set_count(out, "left", report->left);
    set_count(out, "unjudged", judge_report_unjudged(report));
    for (int cause = 0; cause < UNJUDGED_CAUSE_COUNT; cause++)
        set_count(json_object_at(out, "causes"), unjudged_cause_names[cause],
                  report->unjudged[cause]);
    set_count(out, "marked", report->marked);
    json_object_set_new(out, "constraints", json_incref(report->marks) ?: json_object());
    set_count(out, "voided", report->voided);
    set_count(out, "calls", report->calls);
    set_count(out, "input_tokens", (size_t)report->input_tokens);
    set_count(out, "output_tokens", (size_t)report->output_tokens);
    json_object_set_new(out, "cost_usd",
                        judge->has_prices ? json_real(report->cost_usd) : json_null());
    json_object_set_new(out, "notices", json_incref(report->notices) ?: json_array());
    return out;
}
