#include "daemon/cli/print/diagnose/audit.h"

#include <string.h>

#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/publish/data/describe_diagnosis.h"
#include "metrics/diagnose/task_audit.h"

static bool has_simulated(const struct benchmark_samples *loaded)
{
    for (size_t a = 0; a < loaded->count; a++) {
        if (agent_is_simulated(&loaded->agents[a].details))
            return true;
    }
    return false;
}

/* NULL when there is nothing to say. */
static const char *note_on(const struct benchmark_samples *loaded)
{
    return loaded->count >= AUDIT_MIN_AGENTS
               ? NULL
               : "One agent cannot show that nobody or everybody solves a task, or that stronger "
                 "agents do worse. relix explain lists the tasks that it always fails.";
}

/* The setting is never wrapped, so that it can be copied. */
static void print_finding(const struct audit_finding *finding)
{
    g_autofree char *setting =
        text_printable(finding->setting ?: "No exclude_task line can name it.");

    putchar('\n');
    print_text(STYLE_PLAIN, 2, "Task %s: %s", finding->task, finding->evidence);
    if (finding->reason && !strstr(finding->evidence, finding->reason))
        print_text(STYLE_PLAIN, 4, "The log says: %s", finding->reason);
    for (size_t i = 0; finding->examples && finding->examples[i]; i++)
        print_text(STYLE_PLAIN, 4, "relix show %s", finding->examples[i]);
    print_line(STYLE_PLAIN, 4, setting);
}

static void print_kind(const struct diagnosis *diagnosis, enum finding_kind kind, size_t limit)
{
    struct audit_findings own = diagnosis_findings_of_kind(diagnosis, kind);
    size_t runs = 0;

    if (own.count == 0)
        return;
    for (size_t i = 0; i < own.count; i++)
        runs += own.items[i].runs;
    print_heading("%s: %zu of %zu task%s, %zu run%s", finding_infos[kind].title, own.count,
                  diagnosis->tasks, text_plural(diagnosis->tasks), runs, text_plural(runs));
    print_text(STYLE_PLAIN, 2, "%s", finding_infos[kind].advice);
    if (own.count > limit)
        print_text(STYLE_PLAIN, 2, "Here are the first %zu; --limit %zu shows all.", limit,
                   own.count);
    for (size_t i = 0; i < MIN(own.count, limit); i++)
        print_finding(&own.items[i]);
}

void audit_print_text(const struct benchmark_samples *loaded, const struct diagnosis *diagnosis,
                      size_t limit)
{
    size_t count = diagnosis->findings.count;

    print_text(STYLE_BOLD, 0, "%s: %zu finding%s in %zu task%s, run by %zu agent%s%s",
               loaded->benchmark, count, text_plural(count), diagnosis->tasks,
               text_plural(diagnosis->tasks), loaded->count, text_plural(loaded->count),
               has_simulated(loaded) ? " (simulated)" : "");
    for (const char *const *each = loaded->description.adjustments; *each; each++)
        print_text(STYLE_WARNING, 2, "%s", *each);
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++)
        print_kind(diagnosis, kind, limit);
    if (count > 0 || note_on(loaded))
        print_heading("Notes");
    if (note_on(loaded))
        print_bullet(note_on(loaded));
    if (count == 0)
        return;
    g_autofree char *advice = g_strdup_printf(
        "A finding is no proof: read some runs first, with relix show AGENT --task NAME. To leave "
        "a task out of every "
        "figure, put its exclude_task line under [benchmark %s] in the config file.",
        loaded->benchmark);
    print_bullet(advice);
}

static json_t *describe_in_full(const struct audit_finding *finding)
{
    json_t *described = describe_finding(finding);
    json_object_update_new(described, json_pack("{ss? so}", "reason", finding->reason, "examples",
                                                json_texts(finding->examples)));
    return described;
}

void audit_print_json(const struct benchmark_samples *loaded, const struct diagnosis *diagnosis,
                      size_t limit)
{
    json_t *findings = json_array();

    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        struct audit_findings own = diagnosis_findings_of_kind(diagnosis, kind);
        for (size_t i = 0; i < MIN(own.count, limit); i++)
            json_array_append_new(findings, describe_in_full(&own.items[i]));
    }
    json_auto_t *document = json_pack(
        "{ss sI sI sb so so so}", "benchmark", loaded->benchmark, "agents",
        (json_int_t)loaded->count, "tasks", (json_int_t)diagnosis->tasks, "simulated",
        has_simulated(loaded), "adjustments", json_texts(loaded->description.adjustments), "notes",
        json_texts((const char *[]){note_on(loaded), NULL}), "findings", findings);
    print_json(document);
}
