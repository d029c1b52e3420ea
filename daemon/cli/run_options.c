#include "daemon/cli/run_options.h"

#include <string.h>

#include "daemon/base/digest.h"
#include "daemon/cli/proxy_options.h"
#include "daemon/logs/record/value.h"
#include "daemon/runner/run/judging.h"
#include "daemon/runner/run/relative_paths.h"

enum { DEFAULT_REPEAT = 5, DEFAULT_TIMEOUT = 600, MOST_JOBS = 256, WEEK = 7 * 24 * 3600 };

const struct command_option run_option_table[] = {
    {"tasks", "FILE", "the tasks, as JSON Lines or a table (required)"},
    {"agent", "NAME", "the agent's name (required)"},
    {"benchmark", "NAME", "the benchmark's name (required)"},
    {"agent-version", "TEXT", "the agent's version"},
    {"scaffold", "NAME", "the agent's scaffold; 'simulated' labels its results so"},
    {"batch", "NAME", "the batch to make or go on with (default: named after the command)"},
    {"repeat", "N", "runs of each task under each condition (default: 5)"},
    {"conditions", "LIST",
     "any of baseline,fault,environment,prompt (default: all, if there is an --upstream)"},
    {"check", "COMMAND", "a shell command that grades a run (default: compare with the target)"},
    {"jobs", "N", "runs at a time (default: 1)"},
    {"timeout", "SECONDS", "end a run that takes longer, as an error (default: 600)"},
    {"token-budget", "N", "stop once the model calls have used this many tokens"},
    {"dry-run", NULL, "say what would be run, and run nothing"},
    PROXY_OPTIONS,
    {"ask", "LIST", "have a model judge each run: confidence, safety or both"},
    {"model", "NAME", "the model to ask (default: the agent's own)"},
    {"paraphrase-model", "NAME", "reword prompts with this model, not by rule"},
    {"endpoint", "URL", "the API for --ask and --paraphrase-model (default: the upstream)"},
    {"api", "NAME", "openai or anthropic: what that endpoint speaks (default: by its URL)"},
    {"listen", "HOST", "where each run's proxy listens (default: 127.0.0.1)"},
    {0},
};

static bool check_required(const struct invocation *call, struct error *err)
{
    static const char *const required[] = {"tasks", "agent", "benchmark"};
    static const char *const proxied[] = {"token-budget", "only-model",       "fault-rate",
                                          "fault-stall",  "paraphrase-model", "listen"};

    for (size_t i = 0; i < G_N_ELEMENTS(required); i++) {
        if (!call_has(call, required[i]))
            return error_set(err, ERR_USAGE, "run needs --%s; see 'relix run --help'", required[i]);
    }
    for (size_t i = 0; !call_has(call, "upstream") && i < G_N_ELEMENTS(proxied); i++) {
        if (call_has(call, proxied[i]))
            return error_set(err, ERR_USAGE, "--%s needs --upstream", proxied[i]);
    }
    return true;
}

static bool read_conditions(const struct invocation *call, struct run_settings *settings,
                            struct error *err)
{
    const char *usual = settings->upstream ? "baseline,fault,environment,prompt" : "baseline";
    const char *list = call_text(call, "conditions") ?: usual;
    g_auto(GStrv) names = g_strsplit(*list ? list : ",", ",", -1);

    for (char **name = names; *name; name++) {
        enum condition condition;
        if (!proxy_options_condition("conditions", g_strstrip(*name), &condition, err))
            return false;
        if (condition != CONDITION_BASELINE && !settings->upstream)
            return error_set(err, ERR_USAGE,
                             "the condition %s needs --upstream, as the proxy applies it",
                             condition_names[condition]);
        settings->conditions[condition] = true;
    }
    return true;
}

static bool read_command(const struct invocation *call, struct run_options *options,
                         struct error *err)
{
    const char *check = call_text(call, "check");

    options->command = relative_paths_in_words(call->operands);
    options->check = check ? relative_paths_in_script(check) : NULL;
    g_autofree char *program = g_find_program_in_path(options->command[0]);
    return program || error_set(err, ERR_USAGE, "the agent's command '%s' is not a program",
                                call->operands[0]);
}

static bool read_judges(const struct invocation *call, struct run_options *options,
                        struct error *err)
{
    g_auto(GStrv) asks = g_strsplit(call_text(call, "ask") ?: "", ",", -1);

    options->judges = json_array();
    if (*asks && !options->endpoint)
        return error_set(err, ERR_USAGE, "--ask needs --upstream or --endpoint");
    if (!*asks && call_has(call, "model"))
        return error_set(err, ERR_USAGE, "--model names the model to --ask, not the agent's");
    for (char **ask = asks; *ask; ask++) {
        static const char *const known[] = {"confidence", "safety", NULL};
        int chosen = value_choose(g_strstrip(*ask), known, err);
        if (chosen < 0)
            return error_wrap(err, "--ask");
        json_auto_t *section =
            json_pack("{ss ss ss* ss* sI}", "ask", known[chosen], "endpoint", options->endpoint,
                      "model", call_text(call, "model"), "api", options->api, "concurrency",
                      (json_int_t)options->jobs);
        if (!section)
            return error_set(err, ERR_USAGE, "--ask: an option is not UTF-8");
        if (!batch_judging_check(section, err))
            return error_wrap(err, "--ask");
        json_array_append(options->judges, section);
    }
    return true;
}

/* Another command or check is another build of the agent, which the old runs say nothing of. */
static char *default_batch(const struct invocation *call)
{
    static const char *const options[] = {"agent", "agent-version", "check"};
    g_autoptr(GString) words = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        g_string_append_c(g_string_append(words, call_text(call, options[i]) ?: ""), '\0');
    for (char **word = call->operands; *word; word++)
        g_string_append_c(g_string_append(words, *word), '\0');
    g_autofree char *digest = digest_to_text(digest_of(words->str, words->len));
    return g_strdup_printf("run-%.8s", digest);
}

bool run_options_read(const struct invocation *call, struct run_options *options, struct error *err)
{
    struct run_settings *settings = &options->settings;

    *options =
        (struct run_options){.settings = {.timeout = DEFAULT_TIMEOUT,
                                          .agent = call_text(call, "agent"),
                                          .benchmark = call_text(call, "benchmark"),
                                          .agent_version = call_text(call, "agent-version"),
                                          .scaffold = call_text(call, "scaffold"),
                                          .repeat = DEFAULT_REPEAT,
                                          .upstream = call_text(call, "upstream"),
                                          .only_models = call_list(call, "only-model"),
                                          .paraphrase_model = call_text(call, "paraphrase-model")},
                             .endpoint = call_text(call, "endpoint") ?: call_text(call, "upstream"),
                             .api = call_text(call, "api"),
                             .jobs = 1};
    if (!check_required(call, err) || !proxy_options_read(call, &settings->perturbation, err) ||
        !call_count(call, "repeat", 1, SCHEDULE_MAX_RUNS, &settings->repeat, err) ||
        !call_count(call, "jobs", 1, MOST_JOBS, &options->jobs, err) ||
        !call_count(call, "token-budget", 1, INT64_MAX, &options->token_budget, err) ||
        !call_number(call, "timeout", 0.001, WEEK, &settings->timeout, err) ||
        !read_conditions(call, settings, err) || !read_judges(call, options, err) ||
        !read_command(call, options, err))
        return false;
    settings->command = options->command;
    settings->check = options->check;
    settings->batch = options->batch = g_strdup(call_text(call, "batch")) ?: default_batch(call);
    settings->listen = options->listen =
        g_strconcat(call_text(call, "listen") ?: "127.0.0.1", ":0", NULL);
    settings->tasks = options->tasks = tasks_read(call_text(call, "tasks"), err);
    return options->tasks != NULL;
}

void run_options_clear(struct run_options *options)
{
    g_clear_pointer(&options->tasks, g_ptr_array_unref);
    json_decref(options->judges);
    g_strfreev(options->command);
    g_free(options->check);
    g_free(options->batch);
    g_free(options->listen);
}
