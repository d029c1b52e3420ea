#include "daemon/publish/views/diagnosis.h"

#include "daemon/base/texts.h"
#include "daemon/publish/data/describe_diagnosis.h"

enum { MOST_CAUSES = 10, MOST_FINDINGS_OF_KIND = 20 };

json_t *causes_view(const struct failures *failures, bool with_text)
{
    struct causes causes = with_text ? failures->causes : failures->kinds;
    json_auto_t *rows = json_array();
    size_t unknown = 0, known = 0;

    for (size_t i = 0; i < causes.count; i++) {
        const struct cause *cause = &causes.items[i];
        if (cause->label.kind == CAUSE_UNKNOWN)
            unknown = cause->failing;
        else if (known++ < MOST_CAUSES)
            json_array_append_new(rows, describe_cause(cause));
    }
    if (known == 0)
        return NULL;
    return json_pack("{sI sO sI sb}", "failing", (json_int_t)failures->failing, "rows", rows,
                     "unknown", (json_int_t)unknown, "left_out", known > MOST_CAUSES);
}

static json_t *kind_view(const struct diagnosis *diagnosis, enum finding_kind kind)
{
    struct audit_findings own = diagnosis_findings_of_kind(diagnosis, kind);
    if (own.count == 0)
        return NULL;
    size_t shown = MIN(own.count, MOST_FINDINGS_OF_KIND);
    json_t *rows = json_array();

    for (const struct audit_finding *finding = own.items; finding < own.items + shown; finding++)
        json_array_append_new(rows, json_pack("{ss sb ss}", "task", finding->task, "has_page",
                                              texts_contain(diagnosis->paged_tasks, finding->task),
                                              "evidence", finding->evidence));
    return json_pack("{ss ss sI sI so}", "title", finding_infos[kind].title, "advice",
                     finding_infos[kind].advice, "count", (json_int_t)own.count, "more",
                     (json_int_t)(own.count - shown), "findings", rows);
}

json_t *audit_view(const struct diagnosis *diagnosis)
{
    json_t *kinds = json_array();

    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++)
        json_array_append_new(kinds, kind_view(diagnosis, kind));
    return json_pack("{sI so sI sb so}", "tasks", (json_int_t)diagnosis->tasks, "paged",
                     json_texts(diagnosis->paged_tasks), "paged_count",
                     (json_int_t)texts_count(diagnosis->paged_tasks), "left_out",
                     diagnosis->tasks > texts_count(diagnosis->paged_tasks), "kinds", kinds);
}

json_t *task_findings_view(const struct diagnosis *diagnosis, const char *task)
{
    json_t *views = json_array();
    const char *setting = NULL;

    for (size_t i = 0; i < diagnosis->findings.count; i++) {
        const struct audit_finding *finding = &diagnosis->findings.items[i];
        const struct finding_info *info = &finding_infos[finding->kind];
        if (!g_str_equal(finding->task, task))
            continue;
        setting = finding->setting;
        json_array_append_new(views, json_pack("{ss ss ss}", "title", info->title, "advice",
                                               info->advice, "evidence", finding->evidence));
    }
    return json_pack("{so ss?}", "items", views, "setting", setting);
}
