/* The layouts of a struct diagnosis, and of a result's share of it. */
#include "daemon/analysis/diagnose/result_diagnosis.h"
#include "daemon/analysis/stored/layouts.h"

static void layout_cause(struct codec *row, void *item)
{
    struct cause *cause = item;
    codec_enum(row, &cause->label.kind, cause_kind_names);
    codec_text(row, &cause->label.name);
    codec_text(row, &cause->label.text);
    codec_bool(row, &cause->label.from_transcript);
    codec_count(row, &cause->failing);
    codec_count(row, &cause->passing);
    codec_count(row, &cause->tasks);
    codec_real(row, &cause->shares.first);
    codec_real(row, &cause->shares.second);
    codec_bool(row, &cause->shares.beyond_chance);
    codec_texts(row, &cause->examples);
}

static void layout_failures(struct codec *row, void *item)
{
    struct failures *failures = item;
    codec_text(row, &failures->agent);
    codec_count(row, &failures->failing);
    codec_count(row, &failures->passing);
    CODEC_ROWS(row, layout_cause, failures->causes.items, failures->causes.count);
    CODEC_ROWS(row, layout_cause, failures->kinds.items, failures->kinds.count);
}

static void layout_finding(struct codec *row, void *item)
{
    struct audit_finding *finding = item;
    codec_enum(row, &finding->kind, finding_kind_names);
    codec_text(row, &finding->task);
    codec_count(row, &finding->runs);
    codec_text(row, &finding->evidence);
    codec_text(row, &finding->reason);
    codec_text(row, &finding->setting);
    codec_texts(row, &finding->examples);
}

void layout_diagnosis(struct codec *row, void *item)
{
    struct diagnosis *diagnosis = item;
    CODEC_ROWS(row, layout_failures, diagnosis->failures, diagnosis->agent_count);
    CODEC_ROWS(row, layout_finding, diagnosis->findings.items, diagnosis->findings.count);
    codec_count(row, &diagnosis->tasks);
    codec_texts(row, &diagnosis->paged_tasks);
}

static void layout_run_group(struct codec *row, void *item)
{
    struct run_group *group = item;
    codec_enum(row, &group->kind, finding_kind_names);
    codec_text(row, &group->task);
    codec_text(row, &group->label);
    codec_count(row, &group->failing);
    codec_count(row, &group->passing);
    codec_text(row, &group->failing_example);
    codec_text(row, &group->passing_example);
}

void layout_result_diagnosis(struct codec *row, void *item)
{
    struct result_diagnosis *diagnosis = item;
    codec_row(row, layout_failures, &diagnosis->failures);
    CODEC_ROWS(row, layout_run_group, diagnosis->marked.groups, diagnosis->marked.group_count);
    codec_count(row, &diagnosis->marked.acting);
    codec_count(row, &diagnosis->marked.idle);
}
