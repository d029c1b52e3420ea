#include "daemon/analysis/exposure/exposure.h"

#include "daemon/analysis/exposure/probe.h"
#include "daemon/cli/decision.h"
#include "daemon/cli/loading.h"
#include "daemon/cli/print/exposure_text.h"
#include "daemon/cli/print/progress_bar.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/record_options.h"
#include "daemon/cli/session.h"
#include "daemon/logs/record/kinds/logprob_record.h"
#include "daemon/publish/data/describe_exposure.h"
#include "embedded.h"

/* Of an agent that has no runs, where none is named. */
#define TEXTS_BENCHMARK "texts"

enum { FIRST_MODEL_OPTION = 6, DEFAULT_CONCURRENCY = 4, MOST_CONCURRENCY = 256 };

static const struct command_option options[] = {
    OPTION_BENCHMARK,
    {"cutoff", "DATE", "the end of its training data, in place of the stored one"},
    {"within", "TAG", "the tag that says how hard a task is (default: " DIFFICULTY_TAG ")"},
    {"logprobs", "FILE", "store the log-probabilities in this file, for CoDeC"},
    {"texts", "FILE", "ask a model for the log-probabilities of these texts, and store them"},
    {"field", "NAME=PATH", "take a field from this column or JSON path", true},
    {"endpoint", "URL", "the base URL of a completions API that echoes log-probabilities"},
    {"model", "NAME", "the model to ask"},
    {"key-variable", "NAME", "the variable that holds the key; by default OPENAI_API_KEY"},
    {"limit", "COUNT", "ask about a fixed random sample of this many texts (default: 1000)"},
    {"concurrency", "COUNT", "make this many calls at a time (default: 4)"},
    {0},
};

static const char *named_file(const struct invocation *call)
{
    return call_text(call, "texts") ?: call_text(call, "logprobs");
}

static bool check_options(const struct invocation *call, struct error *err)
{
    bool asks = call_has(call, "texts");

    for (const struct command_option *option = options; option->name; option++) {
        const char *text = call_text(call, option->name);
        if (text && text != named_file(call) && (!*text || !g_utf8_validate(text, -1, NULL)))
            return error_set(err, ERR_USAGE, "--%s: expected text in UTF-8", option->name);
        if (text && !asks && option >= options + FIRST_MODEL_OPTION)
            return error_set(err, ERR_USAGE,
                             "--%s is for a model; name the --texts to ask it about", option->name);
    }
    if (asks && call_has(call, "logprobs"))
        return error_set(err, ERR_USAGE, "give --texts or --logprobs, not both");
    return !asks || (call_has(call, "endpoint") && call_has(call, "model")) ||
           error_set(err, ERR_USAGE, "--texts needs --endpoint and --model");
}

/* CoDeC needs no runs, so names that have none are taken as they were typed. */
static bool name_without_runs(struct invocation *call, struct named_runs *named,
                              struct arena *arena, struct error *err)
{
    const char *agent = call->operands[0], *benchmark = call_text(call, "benchmark");
    struct error other;

    if (err->kind != ERR_USAGE || !*agent || !g_utf8_validate(agent, -1, NULL) ||
        (!benchmark && names_check_agent(call->db, agent, &other)))
        return false;
    g_autoptr(GPtrArray) stored =
        names_query(call->db, sql_exposure_benchmarks, DB_ARGS(agent, benchmark), err);
    if (!stored || (stored->len == 0 && !named_file(call)))
        return false;
    g_autofree char *list = names_join(stored, stored->len);
    if (stored->len > 1)
        return error_set(err, ERR_USAGE, "name a benchmark with --benchmark; there are %s", list);
    *named = (struct named_runs){benchmark
                                     ?: stored->len ? arena_text(arena, list)
                                                    : TEXTS_BENCHMARK,
                                 {{agent}}};
    if (!call->quiet)
        print_message("note: '%s' has no runs on '%s', so no card shows this", agent,
                      named->benchmark);
    return true;
}

static void show_progress(size_t done, size_t total, void *bar)
{
    progress_bar_draw(bar, done, total, "calls");
}

static struct receipt *store_logprobs(struct invocation *call, const struct named_runs *named,
                                      struct error *err)
{
    struct model_settings settings = {call_text(call, "endpoint"), call_text(call, "model"),
                                      .key_variable = call_text(call, "key-variable"),
                                      .echoes = true};
    struct progress_bar bar = progress_bar_start(!call->quiet);
    struct probe_request request = {
        named->benchmark,   named->agents[0].agent, named_file(call), .model_name = settings.name,
        CONTEXT_MOST_TEXTS, DEFAULT_CONCURRENCY,    show_progress,    &bar};

    if (!record_options_take(call, settings.endpoint ? &text_kind : &logprob_kind,
                             (const char *[]){"field", NULL}, err) ||
        !call_count(call, "limit", 2, 100000, &request.most_texts, err) ||
        !call_count(call, "concurrency", 1, MOST_CONCURRENCY, &request.concurrency, err))
        return NULL;
    request.options = call->reading;
    request.model = settings.endpoint ? model_open(&settings, err) : NULL;
    struct receipt *receipt =
        request.model || !settings.endpoint ? probe_store(call->db, &request, err) : NULL;
    model_close(request.model);
    progress_bar_erase(&bar);
    if (receipt)
        loading_print_remarks(call, receipt);
    if (receipt && receipt->counts.accepted + receipt->counts.duplicates == 0) {
        g_clear_pointer(&receipt, receipt_free);
        error_set(err, ERR_INPUT, "no text of %s got log-probabilities", named_file(call));
    }
    return receipt;
}

static bool measure(struct invocation *call, const struct named_runs *named, const char *cutoff,
                    struct exposure *out, bool *simulated, struct arena *arena, struct error *err)
{
    struct decision_input *input =
        named->count ? decision_input_open(call->db, named, &call->scope, err) : NULL;
    struct benchmark_samples *without_agent =
        named->count ? NULL : benchmark_samples_load(call->db, named->benchmark, &call->scope, err);
    const struct benchmark_samples *loaded = input ? input->loaded : without_agent;
    struct dated_agent agent = {named->agents[0].agent, cutoff,
                                input ? input->subjects[0].sample : NULL};
    size_t place;

    *simulated = input && input->subjects[0].simulated;
    if (input && !cutoff && benchmark_samples_find(loaded, agent.name, &place))
        agent.cutoff = loaded->agents[place].details.cutoff;
    bool measured =
        loaded && exposure_of_agent(call->db, loaded, agent,
                                    call_text(call, "within") ?: DIFFICULTY_TAG, out, arena, err);
    decision_input_free(input);
    benchmark_samples_free(without_agent);
    return measured;
}

static bool show(const struct invocation *call, const struct named_runs *named,
                 const struct exposure *exposure, bool simulated, struct error *err)
{
    const char *build = named->agents[0].selector;

    if (!exposure_has_dates(exposure) && exposure->by_context.unmeasured)
        return error_set(err, ERR_USAGE,
                         "%s; exposure by date needs task_released in the runs, and --cutoff or "
                         "'relix agent set NAME cutoff=DATE'; CoDeC needs --logprobs or --texts",
                         exposure->by_date.all.difference.unmeasured);
    if (!call->json) {
        print_text(STYLE_BOLD, 0, "Exposure of %s%s%s%s on %s", exposure->agent, build ? "@" : "",
                   build ?: "", simulated ? " (simulated)" : "", named->benchmark);
        exposure_print(exposure);
        return true;
    }
    json_auto_t *answer =
        json_pack("{ss, ss, ss*, so*}", "agent", exposure->agent, "benchmark", named->benchmark,
                  "build", build, "simulated", simulated ? json_true() : NULL);
    json_object_update_new(answer, describe_exposure(exposure));
    print_json(answer);
    return true;
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *cutoff = NULL;
    struct named_runs named;
    struct exposure exposure = {0};
    bool simulated = false;

    if (!check_options(call, err) || !call_day(call, "cutoff", true, &cutoff, err) ||
        !session_connect(call, err) ||
        (!decision_resolve(call, call->operands[0], NULL, &named, arena, err) &&
         !name_without_runs(call, &named, arena, err)))
        return EXIT_TROUBLE;
    g_autoptr(Receipt) receipt = named_file(call) ? store_logprobs(call, &named, err) : NULL;
    if ((named_file(call) && !receipt) || !session_refresh_samples(call, named.benchmark, err) ||
        !db_begin_reading(call->db, err) ||
        !db_end(call->db, measure(call, &named, cutoff, &exposure, &simulated, arena, err), err) ||
        !show(call, &named, &exposure, simulated, err))
        return EXIT_TROUBLE;
    return receipt ? loading_status(receipt) : EXIT_DONE;
}

const struct command command_exposure = {
    .name = "exposure",
    .operands = "AGENT",
    .summary = "look for signs that an agent was trained on the tasks",
    .description =
        "Compares the agent's accuracy on tasks released before its cut-off with that on later "
        "ones, and allows for their difficulty where it can. With log-probabilities, logged or "
        "asked of a model, it also gives the CoDeC score: the share of texts that another text of "
        "the set makes less likely. Both are evidence, never proof, and neither enters the index.",
    .example = "relix exposure candidate --cutoff 2024-08-01",
    .options = options,
    .groups = OPTIONS_METHOD,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
