/* A model judge's calls. Each run is claimed and read just before its call, and its answer is
 * committed as it comes. */
#include <string.h>

#include "daemon/judge/asks/prompt.h"
#include "daemon/judge/model_judge.h"
#include "daemon/logs/record/secrets.h"

enum { WAIT_MILLISECONDS = 100, FAILURES_IN_A_ROW = 10, CAUSE_BYTES = 300 };

/* One run on its way to a verdict. */
struct call {
    const struct planned_run *planned;
    enum due due;
    json_t *row; /* to be stored; it lacks only the answer */
    struct conversation conversation;
    char *prompt;
    enum unjudged_cause cause; /* why there is no prompt */
    int64_t input_tokens;
    double most_cost;
};

struct caller {
    struct pass *pass;
    const struct model_judge *judge;
    struct model *model;
    struct judging_claims claims;
    struct call *next; /* read, and waiting for room in the budget */
    GPtrArray *open;   /* of struct call */
    double spent;
    gint64 spent_read_at;
    int failures_in_a_row;
    bool halted;         /* no further call is made */
    struct error denial; /* why, if the endpoint will take none */
};

static void free_call(struct call *call)
{
    if (!call)
        return;
    json_decref(call->row);
    conversation_clear(&call->conversation);
    g_free(call->prompt);
    g_free(call);
}

static struct run_address address_of(const struct planned_run *planned)
{
    return (struct run_address){planned->result->id, planned->task, planned->identity};
}

/* A confidence is kept under one of two names, by whether it is the agent's own. */
static void place_confidence(const struct caller *caller, const struct call *call, json_t *fields)
{
    json_auto_t *confidence = json_incref(json_object_get(fields, "confidence")
                                              ?: json_object_get(fields, "outside_confidence"));
    bool is_own = model_judge_is_agent(caller->judge, call->planned->result);

    json_object_del(fields, is_own ? "outside_confidence" : "confidence");
    if (confidence)
        json_object_set(fields, is_own ? "confidence" : "outside_confidence", confidence);
}

static bool read_run(const struct judged_run *run, void *context, struct error *err)
{
    struct caller *caller = context;
    struct call *call = caller->next;

    (void)err;
    call->due = model_judge_due(caller->pass, call->planned->result, run);
    /* Another process has tried it since the plan was made. */
    if (call->due == DUE_CALL && run->attempts > call->planned->attempts)
        call->due = DUE_NOTHING;
    call->row = judging_row(run, caller->claims.annotator_id,
                            json_loads(run->idle_answer ?: "{}", 0, NULL));
    if (call->due == DUE_CALL)
        call->prompt = model_judge_prompt(caller->judge, run, &call->conversation, &call->cause);
    if (call->prompt) {
        call->input_tokens = model_judge_input_tokens(caller->judge, call->prompt);
        call->most_cost = model_judge_most_cost(caller->judge, call->input_tokens);
    }
    return true;
}

static bool commit(struct caller *caller, const struct call *call, struct error *err)
{
    PGconn *db = caller->pass->db;
    json_auto_t *rows = json_pack("[O]", call->row);

    place_confidence(caller, call, json_object_get(call->row, "fields"));
    return db_end(db,
                  db_begin(db, err) && annotations_add(db, rows, NULL, err) &&
                      judging_release(db, caller->claims, address_of(call->planned), err),
                  err);
}

static void leave_unjudged(struct caller *caller, struct call *call, enum unjudged_cause cause,
                           const char *why)
{
    g_autofree char *redacted = secrets_redact(why, false);
    g_autofree char *note = text_excerpt(redacted ?: why, 0, CAUSE_BYTES);

    caller->pass->report->unjudged[cause]++;
    pass_notice(caller->pass, "%s", note);
    json_object_update_new(
        call->row,
        json_pack("{ss, s{ss}}", "unjudged", unjudged_cause_names[cause], "fields", "note", note));
}

/* Deals with a run that needs no call. */
static bool conclude_unasked(struct caller *caller, struct call *call, struct error *err)
{
    if (call->due == DUE_NOTHING) {
        caller->pass->report->already++;
        return judging_release(caller->pass->db, caller->claims, address_of(call->planned), err);
    }
    if (call->due == DUE_EARLIER_ANSWER)
        caller->pass->report->judged++;
    else
        leave_unjudged(caller, call, call->cause,
                       call->cause == UNJUDGED_TOO_LONG
                           ? "the transcript is longer than max_transcript_tokens allows"
                           : "the transcript has no messages");
    return commit(caller, call, err);
}

/* Leaves the run in caller->next if it needs a call. */
static bool take_up(struct caller *caller, const struct planned_run *planned, struct error *err)
{
    PGconn *db = caller->pass->db;
    struct judging_query query = pass_query(caller->pass, planned->result, caller->judge->version);
    bool claimed;

    query.task = planned->task;
    query.identity = planned->identity;
    query.after_arrival = 0;
    query.transcripts = true;
    caller->next = g_memdup2(&(struct call){planned}, sizeof(struct call));
    if (!db_begin_disposable(db, err) ||
        !judging_claim(db, caller->claims, address_of(planned), &claimed, err) ||
        (claimed && !judging_each(db, &query, read_run, caller, err)) || !db_end(db, true, err))
        return false;
    if (caller->next->prompt)
        return true;
    caller->pass->report->left += !claimed;
    bool concluded = !claimed || conclude_unasked(caller, caller->next, err);
    g_clear_pointer(&caller->next, free_call);
    return concluded;
}

/* A daemon's budget is shared with the others on the database. */
static bool read_spending(struct caller *caller, struct error *err)
{
    gint64 now = g_get_monotonic_time();

    if (!caller->pass->scope->seen || !isfinite(caller->judge->budget) ||
        (caller->spent_read_at && now < caller->spent_read_at + G_USEC_PER_SEC))
        return true;
    caller->spent_read_at = now;
    return judging_spent_today(caller->pass->db, caller->judge->judge.name, &caller->spent, err);
}

/* A call starts only if the budget would hold with every open call at its dearest. */
static bool send_next(struct caller *caller)
{
    const struct model_judge *judge = caller->judge;
    struct call *call = caller->next;
    double most = caller->spent + call->most_cost;

    for (guint i = 0; i < caller->open->len; i++)
        most += ((const struct call *)caller->open->pdata[i])->most_cost;
    if (most > judge->budget) {
        caller->halted = caller->open->len == 0;
        if (caller->halted)
            pass_notice(caller->pass, "the budget of $%g would not pay for another call",
                        judge->budget);
        return false;
    }
    model_send(caller->model,
               &(struct model_question){judge->system, call->prompt, (int)judge->max_answer_tokens,
                                        judge->temperature, judge->instructions.schema},
               call);
    g_ptr_array_add(caller->open, g_steal_pointer(&caller->next));
    return true;
}

static void charge(struct caller *caller, struct call *call, const struct model_answer *answer)
{
    struct judge_report *report = caller->pass->report;
    bool is_unreported = answer->outcome == MODEL_ANSWERED && !answer->input_tokens;
    int64_t input =
        answer->input_tokens + call->input_tokens * (answer->lost_attempts + is_unreported);
    int64_t output = is_unreported ? (int64_t)strlen(answer->text) / 2 : answer->output_tokens;
    double cost = model_judge_cost(caller->judge, input, output);

    report->calls++;
    report->input_tokens += input;
    report->output_tokens += output;
    report->cost_usd += cost;
    caller->spent += cost;
    json_object_update_new(call->row,
                           json_pack("{sI, sI, so*}", "input_tokens", (json_int_t)input,
                                     "output_tokens", (json_int_t)output, "cost_usd",
                                     caller->judge->judge.has_prices ? json_real(cost) : NULL));
}

static void read_verdict(struct caller *caller, struct call *call, const char *reply)
{
    const struct ask *ask = caller->judge->ask;
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    struct verdict verdict = {annotation_empty(), 0, memory};
    struct error fault;
    json_auto_t *answer = prompt_find_answer(ask, call->prompt, reply, &fault);

    if (!answer || !ask->read(&caller->judge->instructions, json_object_get(answer, ask->key),
                              &call->conversation, &verdict, &fault)) {
        leave_unjudged(caller, call, UNJUDGED_BROKEN, fault.message);
        return;
    }
    pass_count(caller->pass, &verdict.annotation.run);
    caller->pass->report->voided += verdict.voided;
    json_object_set_new(call->row, "fields", annotation_fields(&verdict.annotation));
}

static bool take_answer(struct caller *caller, struct call *call, const struct model_answer *answer,
                        struct error *err)
{
    static const enum unjudged_cause causes[] = {[MODEL_REFUSED] = UNJUDGED_REFUSED,
                                                 [MODEL_TOO_LONG] = UNJUDGED_TOO_LONG,
                                                 [MODEL_BROKEN] = UNJUDGED_BROKEN,
                                                 [MODEL_FAILED] = UNJUDGED_FAILED};

    if (answer->outcome == MODEL_DENIED) {
        g_autofree char *redacted = secrets_redact(answer->text, false);
        caller->halted = true;
        caller->pass->report->left++;
        error_set(&caller->denial, ERR_USAGE,
                  "the endpoint turns the calls down; check its URL, the model and the key: %s",
                  redacted ?: answer->text);
        return true;
    }
    caller->failures_in_a_row = answer->outcome == MODEL_FAILED ? caller->failures_in_a_row + 1 : 0;
    if (caller->failures_in_a_row == FAILURES_IN_A_ROW) {
        caller->halted = true;
        pass_notice(caller->pass, "stopped after %d calls in a row had failed", FAILURES_IN_A_ROW);
    }
    charge(caller, call, answer);
    if (answer->outcome == MODEL_ANSWERED)
        read_verdict(caller, call, answer->text);
    else
        leave_unjudged(caller, call, causes[answer->outcome], answer->text);
    return commit(caller, call, err);
}

static bool receive(struct caller *caller, struct error *err)
{
    struct model_answer answer;
    void *call;

    if (!caller->open->len || !model_receive(caller->model, WAIT_MILLISECONDS, &answer, &call))
        return true;
    bool taken = take_answer(caller, call, &answer, err);
    g_free(answer.text);
    g_ptr_array_remove(caller->open, call);
    return taken;
}

static bool work_through(struct caller *caller, const GArray *plan, guint *taken, struct error *err)
{
    struct pass *pass = caller->pass;

    while (pass_goes_on(pass)) {
        bool has_room = !caller->halted && caller->open->len < caller->judge->concurrency;
        if (!read_spending(caller, err))
            return false;
        if (has_room && caller->next && send_next(caller))
            continue;
        if (!caller->halted && !caller->next && *taken < plan->len) {
            if (!take_up(caller, &g_array_index(plan, struct planned_run, (*taken)++), err))
                return false;
        } else if (!caller->open->len) {
            break;
        } else if (!receive(caller, err)) {
            return false;
        }
    }
    return true;
}

bool model_calls_make(struct pass *pass, const GArray *plan, struct error *err)
{
    const struct model_judge *judge = (const struct model_judge *)pass->judge;
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func((GDestroyNotify)free_call);
    struct caller caller = {pass, judge, model_open(&judge->model, err), .open = open,
                            .spent = pass->scope->spent_usd};
    struct annotator annotator = {judge->judge.name, judge->version, judge->method};
    guint taken = 0;

    pass->report->planned_calls += plan->len;
    bool done = caller.model &&
                annotator_id(pass->db, annotator, &caller.claims.annotator_id, err) &&
                judging_become_owner(pass->second_db, &caller.claims, err) &&
                work_through(&caller, plan, &taken, err);
    pass->report->left += plan->len - taken + open->len + (caller.next != NULL);
    free_call(caller.next);
    model_close(caller.model);
    if (done && caller.denial.kind)
        *err = caller.denial;
    return done && !caller.denial.kind;
}
