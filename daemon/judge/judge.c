#include "daemon/judge/judge.h"

const char *const unjudged_cause_names[] = {"no_transcript", "too_long", "refused", "broken",
                                            "failed"};

void judge_report_clear(struct judge_report *report)
{
    json_decref(report->marks);
    json_decref(report->notices);
    *report = (struct judge_report){0};
}

size_t judge_report_unjudged(const struct judge_report *report)
{
    size_t runs = 0;
    for (int cause = 0; cause < UNJUDGED_CAUSE_COUNT; cause++)
        runs += report->unjudged[cause];
    return runs;
}

void judge_free(struct judge *judge)
{
    if (judge) {
        g_free(judge->name);
        judge->free(judge);
    }
}

static bool add_judge(GPtrArray *judges, struct judge *judge)
{
    if (judge)
        g_ptr_array_add(judges, judge);
    return judge;
}

GPtrArray *judges_of_config(const json_t *config, struct error *err)
{
    g_autoptr(GPtrArray) judges = g_ptr_array_new_with_free_func((GDestroyNotify)judge_free);
    json_t *rules = json_object_get(config, "rule"), *section;
    const char *name;

    if (rules && !add_judge(judges, judge_of_rules(JUDGE_RULES, rules, err)))
        return NULL;
    json_object_foreach (json_object_get(config, "judge"), name, section) {
        if (!add_judge(judges, judge_of_model(name, section, err))) {
            error_wrap(err, "[judge %s]", name);
            return NULL;
        }
    }
    return g_steal_pointer(&judges);
}

bool judge_apply(struct judge *judge, struct store *store, const struct judge_scope *scope,
                 struct judge_report *report, struct error *err)
{
    return judge->apply(judge, store, scope, report, err) || error_wrap(err, "%s", judge->name);
}
