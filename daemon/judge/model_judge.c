#include "daemon/judge/model_judge.h"

#include <string.h>

#include "daemon/judge/asks/prompt.h"
#include "daemon/logs/record/value.h"

enum {
    BYTES_PER_TOKEN = 3,
    USUAL_CONCURRENCY = 4,
    USUAL_ANSWER_TOKENS = 4096,
    USUAL_TRANSCRIPT_TOKENS = 120000,
    PROMPT_VERSION = 1, /* of how prompt_user lays out a transcript */
};
#define TOKENS_PER_PRICE 1e6

int64_t model_judge_input_tokens(const struct model_judge *judge, const char *prompt)
{
    return (int64_t)(strlen(judge->system) + strlen(prompt)) / BYTES_PER_TOKEN;
}

double model_judge_cost(const struct model_judge *judge, int64_t input_tokens,
                        int64_t output_tokens)
{
    return (double)input_tokens * judge->input_price + (double)output_tokens * judge->output_price;
}

double model_judge_most_cost(const struct model_judge *judge, int64_t input_tokens)
{
    return model_judge_cost(judge, input_tokens * BYTES_PER_TOKEN, judge->max_answer_tokens);
}

/* Logs and APIs put a provider in front of a model's name, or do not. */
static const char *bare_name(const char *model)
{
    const char *slash = strrchr(model, '/');
    return slash ? slash + 1 : model;
}

bool model_judge_is_agent(const struct model_judge *judge, const struct judged_result *result)
{
    return json_true_at(judge->section, "as_agent") ||
           g_ascii_strcasecmp(bare_name(judge->model.name),
                              bare_name(result->model ?: result->agent)) == 0;
}

enum due model_judge_due(const struct pass *pass, const struct judged_result *result,
                         const struct judged_run *run)
{
    bool comes_to_count =
        run->idle_answer && model_judge_is_agent((const struct model_judge *)pass->judge, result);

    if (run->stands)
        return comes_to_count ? DUE_EARLIER_ANSWER : DUE_NOTHING;
    if (pass_leaves_alone(pass, run))
        return DUE_NOTHING;
    return run->idle_answer ? DUE_EARLIER_ANSWER : DUE_CALL;
}

char *model_judge_prompt(const struct model_judge *judge, const struct judged_run *run,
                         struct conversation *conversation, enum unjudged_cause *cause)
{
    *cause = UNJUDGED_NO_TRANSCRIPT;
    if (!conversation_read(conversation, run->transcript))
        return NULL;
    g_autofree char *prompt = prompt_user(judge->ask, conversation);

    *cause = UNJUDGED_TOO_LONG;
    if (conversation->is_cut ||
        model_judge_input_tokens(judge, prompt) > judge->max_transcript_tokens)
        return NULL;
    return g_steal_pointer(&prompt);
}

static bool carry_out(struct pass *pass, struct error *err)
{
    g_autoptr(GArray) plan = model_plan(pass, err);

    if (!plan)
        return pass->stopped;
    if (pass->scope->dry_run)
        model_estimate(pass, plan);
    else if (plan->len && !model_calls_make(pass, plan, err))
        return false;
    if (pass->report->left)
        return true;
    for (guint i = 0; i < pass->results->len; i++)
        pass_mark_seen(pass, &g_array_index(pass->results, struct judged_result, i));
    return true;
}

static bool apply(struct judge *judge, struct store *store, const struct judge_scope *scope,
                  struct judge_report *report, struct error *err)
{
    struct pass pass = {judge, scope, report};
    bool done = pass_open(&pass, store, err) && carry_out(&pass, err);

    pass_close(&pass);
    return done;
}

static void free_judge(struct judge *base)
{
    struct model_judge *judge = (struct model_judge *)base;

    g_free(judge->instructions.text);
    g_free(judge->instructions.method);
    json_decref(judge->instructions.schema);
    json_decref(judge->instructions.details);
    g_free(judge->system);
    g_free(judge->version);
    g_free(judge->method);
    json_decref(judge->section);
    g_free(judge);
}

static double number_or(const json_t *section, const char *key, double fallback)
{
    double number = json_number_at(section, key);
    return isnan(number) ? fallback : number;
}

static bool choose_ask(struct model_judge *judge, struct error *err)
{
    static const struct ask *const asks[] = {&ask_confidence, &ask_safety, &ask_grade};
    const char *name = json_text_at(judge->section, "ask") ?: "";

    for (size_t i = 0; i < G_N_ELEMENTS(asks); i++) {
        if (g_ascii_strcasecmp(name, asks[i]->name) == 0)
            judge->ask = asks[i];
    }
    return judge->ask ||
           error_set(err, ERR_USAGE, "ask: expected confidence, safety or grade, not '%s'", name);
}

static bool take_model(struct model_judge *judge, struct error *err)
{
    const json_t *section = judge->section;

    judge->model = (struct model_settings){
        json_text_at(section, "endpoint"), json_text_at(section, "model"),
        json_text_at(section, "api"),      json_text_at(section, "key_variable"),
        number_or(section, "timeout", 0),  (int)number_or(section, "attempts", 0)};
    if (!judge->model.endpoint || !judge->model.name || !*judge->model.name)
        return error_set(err, ERR_USAGE,
                         "give an endpoint and a model; transcripts go to no default host");
    struct model *model = model_open(&judge->model, err);
    model_close(model);
    return model != NULL;
}

static bool take_sample(struct model_judge *judge, struct error *err)
{
    const char *text = json_text_at(judge->section, "sample") ?: "100%";
    json_auto_t *value = json_string(text);
    double number;
    bool is_number = value_number(value, (struct spelling){'.'}, &number, err);

    judge->sample_share = 1;
    if (is_number && number > 0 && (number < 1 || (number == 1 && g_str_has_suffix(text, "%"))))
        judge->sample_share = number;
    else if (is_number && number >= 1 && number <= INT32_MAX && number == floor(number) &&
             !g_str_has_suffix(text, "%"))
        judge->sample_runs = (size_t)number;
    else
        return error_set(err, ERR_USAGE,
                         "sample: expected a number of runs or a share such as 10%%, not '%s'",
                         text);
    return true;
}

static bool take_bounds(struct model_judge *judge, struct error *err)
{
    const json_t *section = judge->section;
    int prices =
        !!json_object_get(section, "input_price") + !!json_object_get(section, "output_price");

    judge->temperature = json_number_at(section, "temperature");
    judge->concurrency = (size_t)number_or(section, "concurrency", USUAL_CONCURRENCY);
    judge->max_answer_tokens =
        (int64_t)number_or(section, "max_answer_tokens", USUAL_ANSWER_TOKENS);
    judge->max_transcript_tokens =
        (int64_t)number_or(section, "max_transcript_tokens", USUAL_TRANSCRIPT_TOKENS);
    judge->input_price = number_or(section, "input_price", 0) / TOKENS_PER_PRICE;
    judge->output_price = number_or(section, "output_price", 0) / TOKENS_PER_PRICE;
    judge->budget = number_or(section, "budget", INFINITY);
    judge->judge.has_prices = prices == 2;
    if (prices == 1 || (prices == 0 && isfinite(judge->budget)))
        return error_set(err, ERR_USAGE,
                         "a cost needs both the input price and the output price, in dollars for a "
                         "million tokens");
    return take_sample(judge, err);
}

static void define_version(struct model_judge *judge)
{
    judge->system = prompt_system(&judge->instructions);
    json_auto_t *definition =
        json_pack("[i, s, s, O?, o?]", PROMPT_VERSION, judge->model.name, judge->system,
                  judge->instructions.details, json_real(judge->temperature));
    judge->version = version_of(definition);
    judge->method = g_strdup_printf("%s; version %s", judge->instructions.method, judge->version);
    judge->judge.kind = judge->ask->name;
}

struct judge *judge_of_model(const char *name, json_t *section, struct error *err)
{
    struct model_judge *judge = g_new(struct model_judge, 1);

    *judge =
        (struct model_judge){{g_strdup(name), .apply = apply, free_judge}, json_incref(section)};
    if (choose_ask(judge, err) &&
        (annotator_check_name(name, err) || error_wrap(err, "annotator")) &&
        take_model(judge, err) && take_bounds(judge, err) &&
        judge->ask->instruct(section, &judge->instructions, err)) {
        define_version(judge);
        return &judge->judge;
    }
    judge_free(&judge->judge);
    return NULL;
}
