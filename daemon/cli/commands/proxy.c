#include "daemon/runner/proxy/proxy.h"

#include <signal.h>
#include <sys/wait.h>

#include "daemon/base/files.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/proxy_options.h"

#define DEFAULT_ADDRESS "127.0.0.1:8471"

struct serving {
    struct event_base *base;
    GPid child; /* 0 without a command */
    int child_status;
};

/* A terminal sends its Ctrl-C to the command too, which keeps its proxy until it has ended. */
static void on_signal(int signal, short what, void *context)
{
    struct serving *serving = context;
    (void)what;

    if (serving->child && (signal == SIGTERM || signal == SIGHUP))
        kill(serving->child, signal);
    if (serving->child ? waitpid(serving->child, &serving->child_status, WNOHANG) > 0
                       : signal != SIGCHLD)
        event_base_loopbreak(serving->base);
}

static void prepare_child(void *unused)
{
    (void)unused;
    signal(SIGPIPE, SIG_DFL);
}

static bool start_command(const struct invocation *call, const struct proxy *proxy, GPid *child,
                          struct error *err)
{
    g_auto(GStrv) environment = proxy_set_environment(proxy, g_get_environ());
    g_autoptr(GError) why = NULL;

    return g_spawn_async(NULL, call->operands, environment,
                         G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH |
                             G_SPAWN_CHILD_INHERITS_STDIN,
                         prepare_child, NULL, child, &why) ||
           error_set(err, ERR_SYSTEM, "%s", why->message);
}

static bool serve(const struct invocation *call, const struct proxy *proxy, struct serving *serving,
                  struct error *err)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
    g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func((GDestroyNotify)event_free);

    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        g_ptr_array_add(events, evsignal_new(serving->base, signals[i], on_signal, serving));
        event_add(events->pdata[i], NULL);
    }
    if (!call->quiet)
        print_message("listening on %s; set OPENAI_BASE_URL=%s/v1 or ANTHROPIC_BASE_URL=%s",
                      proxy_url(proxy), proxy_url(proxy), proxy_url(proxy));
    if (!proxy_is_on_loopback(proxy))
        print_message("warning: whoever can reach this address can reach the upstream through it");
    if (call->operand_count > 0 && !start_command(call, proxy, &serving->child, err))
        return false;
    event_base_dispatch(serving->base);
    return true;
}

static void print_counts(const struct model_calls *calls)
{
    g_autoptr(GString) kinds = g_string_new(NULL);
    const char *kind;
    json_t *count;

    json_object_foreach (calls->perturber->counts, kind, count)
        g_string_append_printf(kinds, "%s %s %lld", kinds->len ? "," : ":", kind,
                               json_integer_value(count));
    print_message("%zu model call%s, %zu spared, %zu unreadable, %zu tokens; %zu injected%s",
                  calls->count, text_plural((double)calls->count), calls->spared, calls->unreadable,
                  calls->tokens, calls->perturber->injected, kinds->str);
}

static void print_summary(const struct invocation *call, const struct model_calls *calls)
{
    const struct perturber *perturber = calls->perturber;
    const char *condition = condition_names[perturber->settings.condition];
    g_autofree char *variant = perturbation_variant(&perturber->settings);

    if (call->json) {
        json_auto_t *summary =
            json_pack("{ss ss? sI sI sI sI sI sO}", "condition", condition, "variant", variant,
                      "model_calls", (json_int_t)calls->count, "spared", (json_int_t)calls->spared,
                      "unreadable", (json_int_t)calls->unreadable, "upstream_failures",
                      (json_int_t)calls->upstream_failures, "tokens", (json_int_t)calls->tokens,
                      "injected", perturber->counts);
        print_json(summary);
    } else if (!call->quiet) {
        print_counts(calls);
    }
    if (calls->upstream_failures > 0)
        print_message("warning: the upstream really failed %zu call%s (first: %s), which the "
                      "harness's log will hold against the agent",
                      calls->upstream_failures, text_plural((double)calls->upstream_failures),
                      calls->first_upstream_failure);
    if (variant && perturber->injected == 0)
        print_message("WARNING: nothing was injected, as %s. These runs are no evidence of "
                      "robustness; do not ingest them with --condition %s",
                      model_calls_why_untouched(calls), condition);
    else if (variant && !call->quiet)
        print_message("ingest the harness's log with --condition %s --variant %s", condition,
                      variant);
}

static bool read_options(const struct invocation *call, struct perturbation *perturbation,
                         struct error *err)
{
    if (!call_has(call, "upstream"))
        return error_set(err, ERR_USAGE, "proxy needs --upstream URL; see 'relix proxy --help'");
    return proxy_options_read(call, perturbation, err) &&
           proxy_options_condition("condition", call_text(call, "condition") ?: "baseline",
                                   &perturbation->condition, err);
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    struct perturbation perturbation;
    if (!read_options(call, &perturbation, err))
        return EXIT_TROUBLE;

    const char *address = call_text(call, "listen") ?: call->operand_count ? "0" : DEFAULT_ADDRESS;
    struct serving serving = {event_base_new()};
    struct upstream *upstream = upstream_new(serving.base, call_text(call, "upstream"));
    struct model_calls calls = {perturber_new(&perturbation),
                                .only_models = call_list(call, "only-model")};
    struct proxy *proxy = proxy_new(serving.base, address, upstream, &calls, NULL, err);

    files_allow_many_open();
    bool served = proxy && serve(call, proxy, &serving, err);
    proxy_free(proxy);
    if (served)
        print_summary(call, &calls);
    perturber_free(calls.perturber);
    upstream_free(upstream);
    event_base_free(serving.base);
    return !served ? EXIT_TROUBLE : serving.child_status == 0 ? EXIT_DONE : EXIT_REJECTED;
}

const struct command command_proxy = {
    .name = "proxy",
    .operands = "[-- COMMAND...]",
    .summary = "perturb the model calls of a harness that has its own loop",
    .description =
        "Stands between a harness and its model's API, and applies one condition to the calls of "
        "OpenAI's Chat Completions and Responses and of Anthropic's Messages. It serves until it "
        "is interrupted or, given a command, runs that with its clients pointed at the proxy. It "
        "then says what it injected. Ingest the harness's log with the same --condition.",
    .example = "relix proxy --upstream http://127.0.0.1:8080 --condition fault -- ./evaluate",
    .options =
        (const struct command_option[]){
            {"condition", "NAME", "baseline (the default), fault, environment or prompt"},
            {"listen", "HOST:PORT",
             "where to listen (default: " DEFAULT_ADDRESS ", or any port with a command)"},
            PROXY_OPTIONS,
            {0},
        },
    .most_operands = SIZE_MAX,
    .handles_signals = true,
    .run = run,
};
