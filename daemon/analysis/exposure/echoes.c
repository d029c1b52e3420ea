#include "daemon/analysis/exposure/echoes.h"

#include "metrics/order.h"
#include "metrics/seed.h"

enum { MOST_FAILURES_IN_A_ROW = 8, WAIT_MILLISECONDS = 200 };

/* Call c asks about text c / (draws + 1): alone first, and then after each of the texts that follow
 * it in the shuffled set. */
struct asking {
    const struct echo_plan *plan;
    size_t draws, calls;
    struct model_answer *answers; /* by call */
};

static const struct named_text *text_at(const struct echo_plan *plan, size_t index)
{
    return &g_array_index(plan->texts, struct named_text, index % plan->texts->len);
}

static int by_seed_of_task(const void *one, const void *other)
{
    uint64_t a = seed_with_text(0, ((const struct named_text *)one)->task);
    uint64_t b = seed_with_text(0, ((const struct named_text *)other)->task);
    return COMPARE(a, b);
}

/* A text that is there twice could be its own context, so only one is kept. */
static void choose_texts(const struct echo_plan *plan)
{
    g_autoptr(GHashTable) met = g_hash_table_new(g_str_hash, g_str_equal);
    guint kept = 0;

    g_array_sort(plan->texts, by_seed_of_task);
    for (guint i = 0; i < plan->texts->len && kept < plan->most_texts; i++) {
        if (g_hash_table_add(met, (char *)text_at(plan, i)->text))
            g_array_index(plan->texts, struct named_text, kept++) = *text_at(plan, i);
    }
    g_array_set_size(plan->texts, kept);
}

static void send_call(const struct asking *asking, size_t call)
{
    size_t text = call / (asking->draws + 1), draw = call % (asking->draws + 1);
    g_autofree char *prompt =
        g_strconcat(draw ? text_at(asking->plan, text + draw)->text : "",
                    draw ? CONTEXT_SEPARATOR : "", text_at(asking->plan, text)->text, NULL);

    model_send(asking->plan->model, &(struct model_question){.user = prompt},
               &asking->answers[call]);
}

static bool ask_all(const struct asking *asking, struct error *err)
{
    const struct echo_plan *plan = asking->plan;
    size_t sent = 0, received = 0, failures = 0;
    struct model_answer answer;
    void *place;

    while (received < asking->calls) {
        for (; sent < asking->calls && sent - received < plan->concurrency; sent++)
            send_call(asking, sent);
        if (!model_receive(plan->model, WAIT_MILLISECONDS, &answer, &place))
            continue;
        *(struct model_answer *)place = answer;
        plan->on_progress(++received, asking->calls, plan->context);
        failures = answer.outcome == MODEL_FAILED ? failures + 1 : 0;
        if (answer.outcome == MODEL_DENIED || failures == MOST_FAILURES_IN_A_ROW)
            return error_set(err, ERR_SYSTEM, "the endpoint: %s", answer.text);
    }
    return true;
}

static void conclude_text(const struct asking *asking, size_t index)
{
    const struct echo_plan *plan = asking->plan;
    const struct model_answer *answers = asking->answers + index * (asking->draws + 1);
    struct text_logprobs text = {text_at(plan, index)->task};
    json_auto_t *in_context = json_array();
    struct error err;

    for (size_t draw = 0; draw <= asking->draws; draw++) {
        if (answers[draw].outcome != MODEL_ANSWERED) {
            plan->on_failed(text.task, answers[draw].text, plan->context);
            return;
        }
        if (draw > 0)
            json_array_append_new(in_context, json_loads(answers[draw].text, 0, NULL));
    }
    json_auto_t *alone = json_loads(answers->text, 0, NULL);
    if (logprobs_average(alone, in_context, (struct spelling){0}, &text, &err))
        plan->on_measured(&text, plan->context);
    else
        plan->on_failed(text.task, err.message, plan->context);
}

bool echoes_measure(const struct echo_plan *plan, struct error *err)
{
    choose_texts(plan);
    if (plan->texts->len < 2)
        return error_set(err, ERR_USAGE, "a text needs another of its set as its context");

    size_t draws = MIN(CONTEXT_DRAWS, plan->texts->len - 1), calls = plan->texts->len * (draws + 1);
    g_autofree struct model_answer *answers = g_new0(struct model_answer, calls);
    struct asking asking = {plan, draws, calls, answers};
    bool asked = ask_all(&asking, err);

    for (size_t index = 0; asked && index < plan->texts->len; index++)
        conclude_text(&asking, index);
    for (size_t call = 0; call < calls; call++)
        g_free(answers[call].text);
    return asked;
}
