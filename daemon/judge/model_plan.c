/* Which runs a model judge takes up, and what that would cost. */
#include <string.h>

#include "daemon/judge/model_judge.h"

/* The look at one result. */
struct planning {
    struct pass *pass;
    const struct model_judge *judge;
    const struct judged_result *result;
    GArray *runs; /* of struct planned_run: all that can be judged, also those that have been */
};

static void clear_planned(void *element)
{
    struct planned_run *run = element;
    g_free(run->task);
    g_free(run->identity);
}

static GArray *plan_new(void)
{
    GArray *plan = g_array_new(FALSE, FALSE, sizeof(struct planned_run));
    g_array_set_clear_func(plan, clear_planned);
    return plan;
}

/* An identity is a digest, so its order is random, and the same every time. */
static int by_identity(const void *one, const void *other)
{
    const struct planned_run *a = one, *b = other;
    return strcmp(a->identity, b->identity) ?: (int)(a->result->id - b->result->id);
}

static int by_attempts(const void *one, const void *other)
{
    const struct planned_run *a = one, *b = other;
    return (int)(a->attempts - b->attempts) ?: by_identity(a, b);
}

static bool is_in_share(const char *identity, double share)
{
    return (double)g_ascii_strtoull(identity, NULL, 16) < share * 0x1p32;
}

/* 0 when the run gives no question. */
static int64_t measure_prompt(const struct model_judge *judge, const struct judged_run *run)
{
    struct conversation conversation;
    enum unjudged_cause cause;
    g_autofree char *prompt = model_judge_prompt(judge, run, &conversation, &cause);

    conversation_clear(&conversation);
    return prompt ? model_judge_input_tokens(judge, prompt) : 0;
}

static bool take_run(const struct judged_run *run, void *context, struct error *err)
{
    struct planning *planning = context;
    const struct model_judge *judge = planning->judge;
    enum due due = model_judge_due(planning->pass, planning->result, run);

    (void)err;
    if (!is_in_share(run->address.identity, judge->sample_share))
        return true;
    if (judge->ask->is_logged && judge->ask->is_logged(run) && !planning->result->is_grader &&
        !json_true_at(judge->section, "all_runs")) {
        planning->pass->report->skipped++;
    } else if (due == DUE_CALL && !run->has_transcript) {
        planning->pass->report->unjudged[UNJUDGED_NO_TRANSCRIPT]++;
    } else {
        struct planned_run planned = {planning->result,
                                      g_strdup(run->address.task),
                                      g_strdup(run->address.identity),
                                      run->attempts,
                                      due,
                                      run->transcript ? measure_prompt(judge, run) : 0};
        g_array_append_val(planning->runs, planned);
    }
    return pass_goes_on(planning->pass);
}

static void notice_outside_confidence(const struct planning *planning)
{
    const struct model_judge *judge = planning->judge;
    const struct judged_result *result = planning->result;

    if (planning->runs->len && judge->ask == &ask_confidence &&
        !model_judge_is_agent(judge, result))
        pass_notice(planning->pass,
                    "%s is not known to be the model of %s, so its confidence is stored but counts "
                    "in no metric; if it is, say so with --as-agent",
                    judge->model.name, result->agent);
}

/* Moves the sample's runs that are due to the plan. */
static void keep_due(struct planning *planning, GArray *plan)
{
    size_t sample = planning->judge->sample_runs ?: SIZE_MAX;

    g_array_sort(planning->runs, by_identity);
    for (guint i = 0; i < MIN(planning->runs->len, sample); i++) {
        struct planned_run *run = &g_array_index(planning->runs, struct planned_run, i);
        if (run->due == DUE_NOTHING) {
            planning->pass->report->already++;
            continue;
        }
        g_array_append_val(plan, *run);
        *run = (struct planned_run){0};
    }
}

static bool plan_result(struct pass *pass, const struct judged_result *result, GArray *plan,
                        struct error *err)
{
    const struct model_judge *judge = (const struct model_judge *)pass->judge;
    g_autoptr(GArray) runs = plan_new();
    struct planning planning = {pass, judge, result, runs};
    struct judging_query query = pass_query(pass, result, judge->version);

    query.transcripts = pass->scope->dry_run;
    query.after_arrival = judge->sample_runs ? 0 : query.after_arrival;
    if (!db_begin_reading(pass->db, err) ||
        !judging_each(pass->db, &query, take_run, &planning, err))
        return false;
    notice_outside_confidence(&planning);
    keep_due(&planning, plan);
    return db_end(pass->db, true, err);
}

GArray *model_plan(struct pass *pass, struct error *err)
{
    const struct model_judge *judge = (const struct model_judge *)pass->judge;
    g_autoptr(GArray) plan = plan_new();
    size_t limit = pass->scope->limit;

    for (guint i = 0; i < pass->results->len; i++) {
        const struct judged_result *result = &g_array_index(pass->results, struct judged_result, i);
        if (section_covers(judge->section, result) && !plan_result(pass, result, plan, err))
            return NULL;
    }
    g_array_sort(plan, by_attempts);
    if (limit && plan->len > limit) {
        pass->report->left += plan->len - limit;
        g_array_set_size(plan, limit);
    }
    return g_steal_pointer(&plan);
}

void model_estimate(struct pass *pass, const GArray *plan)
{
    const struct model_judge *judge = (const struct model_judge *)pass->judge;
    struct judge_report *report = pass->report;

    for (guint i = 0; i < plan->len; i++) {
        const struct planned_run *run = &g_array_index(plan, struct planned_run, i);
        double most = model_judge_most_cost(judge, run->input_tokens);
        if (run->due == DUE_EARLIER_ANSWER) {
            report->judged++;
        } else if (!run->input_tokens) {
            report->unjudged[UNJUDGED_TOO_LONG]++;
        } else if (pass->scope->spent_usd + report->cost_usd + most > judge->budget) {
            pass_notice(pass, "the budget of $%g would not pay for all", judge->budget);
            report->left += plan->len - i;
            return;
        } else {
            report->judged++;
            report->calls++;
            report->input_tokens += run->input_tokens;
            report->output_tokens += judge->ask->answer_tokens;
            report->cost_usd +=
                model_judge_cost(judge, run->input_tokens, judge->ask->answer_tokens);
        }
    }
}
