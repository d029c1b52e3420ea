/* Who ran, on what, according to the header of an Inspect log. */
#include <string.h>

#include "daemon/logs/formats/inspect/inspect.h"
#include "daemon/logs/record/validate/agent_settings.h"

const char *const inspect_header_lines[] = {
    "version",
    "eval.task",
    "eval.task_id",
    "eval.task_version",
    "eval.task_args",
    "eval.run_id",
    "eval.created",
    "eval.model",
    "eval.model_args",
    "eval.model_generate_config",
    "eval.model_roles",
    "eval.solver",
    "eval.solver_args",
    "eval.config",
    "eval.scorers[].name",
    "eval.headline_metric",
    "eval.dataset.shuffled",
    "eval.dataset.sample_ids",
    "eval.shards type",
    "plan.steps[].solver",
    "plan.steps[].params",
    "plan.config",
    "results.scores[].scorer",
    "results.scores[].name",
    "results.scores[].reducer",
    "results.scores[].metrics.accuracy.value",
    "results.scores[].metrics.mean.value",
    "results.headline",
    "results.total_samples",
    "results.logged_samples",
    "results.early_stopping type",
    "status",
    NULL,
};

/* Newer versions of Inspect spell out the defaults of its solvers, where older ones did not. */
static const char *const solver_defaults[][2] = {
    {"tool_calls", "\"loop\""}, {"tool_choice", "\"auto\""},    {"append", "false"},
    {"cot", "false"},           {"multiple_correct", "false"},  {"attempts", "1"},
    {"max_attempts", "1"},      {"truncation", "\"disabled\""},
};

static bool is_solver_default(const char *name, const json_t *value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(solver_defaults); i++) {
        if (g_str_equal(name, solver_defaults[i][0])) {
            json_auto_t *usual = json_loads(solver_defaults[i][1], JSON_DECODE_ANY, NULL);
            return json_equal(value, usual);
        }
    }
    return false;
}

/* The grader is part of the benchmark, and another one does not make another agent. */
static bool is_about_grading(const char *name)
{
    return g_str_has_prefix(name, "grader") || g_str_has_prefix(name, "grading") ||
           g_str_has_prefix(name, "judge") || g_str_has_prefix(name, "scorer");
}

/* A tool's `instance` is drawn at random for each evaluation. */
static void drop_tool_instances(json_t *value)
{
    const char *key;
    size_t index;
    json_t *part;

    if (pick_is(value, "type", "tool"))
        json_object_del(json_object_get(value, "params"), "instance");
    json_array_foreach (value, index, part)
        drop_tool_instances(part);
    json_object_foreach (value, key, part)
        drop_tool_instances(part);
}

/* A new object of the arguments that say something about the agent. */
static json_t *agent_arguments(json_t *arguments)
{
    json_t *kept = json_object(), *value;
    const char *name;

    json_object_foreach (arguments, name, value) {
        if (!is_solver_default(name, value) && !is_about_grading(name))
            json_object_set_new(kept, name, json_deep_copy(value));
    }
    drop_tool_instances(kept);
    return kept;
}

/* Without its package or file, and without the arguments that R's vitals writes after it. */
static char *solver_name(const char *written)
{
    g_autofree char *name = g_strndup(written, strcspn(written, "("));
    const char *start = name + strlen(name);

    while (start > name && !strchr("/@", start[-1]))
        start--;
    return g_strdup(start);
}

/* The scaffold is named for the steps that act. Those that prepare or have arguments are settings.
 */
static void add_step(const json_t *step, GString *scaffold, json_t *solvers)
{
    g_autofree char *name = solver_name(pick_text(step, "solver"));
    json_auto_t *kept = agent_arguments(pick(step, "params"));
    json_auto_t *params = settings_essential(kept);
    bool prepares = g_strv_contains(
        LIST("system_message", "user_message", "prompt_template", "use_tools"), name);

    if (!prepares)
        g_string_append_printf(scaffold, "%s%s", scaffold->len ? "+" : "", name);
    if (prepares || params)
        json_array_append_new(solvers, json_pack("{ss sO*}", "solver", name, "params", params));
}

static void put_plan(json_t *agent, const json_t *header)
{
    g_autoptr(GString) scaffold = g_string_new("");
    json_auto_t *solvers = json_array();
    json_t *settings = put_object(agent, "settings"), *step;
    size_t index;

    json_array_foreach (pick(header, "plan.steps"), index, step) {
        if (pick_text(step, "solver"))
            add_step(step, scaffold, solvers);
    }
    put(settings, "solvers", solvers);
    put_text(agent, "scaffold", scaffold->str);
    if (pick_text(header, "eval.solver")) {
        g_autofree char *name = solver_name(pick_text(header, "eval.solver"));
        put_text(agent, "scaffold", name);
        json_object_set_new(settings, "solver_args",
                            agent_arguments(pick(header, "eval.solver_args")));
    }
}

static void put_roles(json_t *agent, json_t *roles)
{
    json_auto_t *subagents = json_array();
    const char *name;
    json_t *role;

    json_object_foreach (roles, name, role) {
        if (is_about_grading(name))
            continue;
        put(put_object(put_object(agent, "settings"), "roles"), name, role);
        json_array_append_new(subagents, json_string(name));
    }
    if (json_array_size(subagents))
        put(agent, "subagents", subagents);
}

/* NULL for an agent that runs outside Inspect. */
static const char *model_of(const json_t *eval, const json_t *agent)
{
    const char *model = pick_text(eval, "model");
    json_t *roles = pick(agent, "settings.roles");

    if (g_strcmp0(model, "none/none") != 0)
        return model;
    if (json_object_size(roles) == 1)
        return pick_text(json_object_iter_value(json_object_iter(roles)), "model");
    return json_string_value(pick_first(roles, LIST("agent.model", "target.model")));
}

/* An address is incidental, except for an outside agent, of which nothing else is known. A digest
 * of its host, port and path stands for it, so that no password or key can be part of that. */
static void put_outside_agent(json_t *settings, json_t *arguments)
{
    const char *name;
    json_t *value;

    json_object_foreach (arguments, name, value) {
        g_autoptr(GUri) uri =
            json_is_string(value) ? g_uri_parse(json_string_value(value), 0, NULL) : NULL;
        if (!uri || !g_uri_get_host(uri) || !*g_uri_get_host(uri))
            continue;
        g_autofree char *place = g_strdup_printf("%s:%d%s", g_uri_get_host(uri),
                                                 g_uri_get_port(uri), g_uri_get_path(uri));
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, place, -1);
        put_format(put_object(settings, "outside"), digest, "yes");
    }
}

static void drop_members(json_t *object, const char *const *names)
{
    for (; *names; names++)
        json_object_del(object, *names);
}

/* How requests are sent, which a retry often changes, is no setting of the agent's. */
static void put_model_settings(json_t *settings, const json_t *header)
{
    json_object_update(settings, pick(header, "eval.model_generate_config"));
    json_object_update(settings, pick(header, "plan.config"));
    drop_members(settings, LIST("timeout", "attempt_timeout", "adaptive_connections", "batch",
                                "cache", "cache_prompt"));
    put(settings, "model_args", pick(header, "eval.model_args"));
    put_file_name(settings, "local_model", pick_text(header, "eval.model_args.model_path"));
}

static void put_agent(json_t *agent, const json_t *header)
{
    const json_t *eval = pick(header, "eval");
    json_t *settings = put_object(agent, "settings"), *step;
    size_t index;

    put_model_settings(settings, header);
    put_members(settings, pick(eval, "config"),
                LIST("message_limit", "max_messages", "token_limit", "time_limit", "working_limit",
                     "turn_limit", "cost_limit", "approval"));
    json_object_set_new(settings, "task_args", agent_arguments(pick(eval, "task_args")));
    /* Which tasks are run, and how often, says nothing of the agent. */
    drop_members(pick(settings, "task_args"),
                 LIST("epochs", "limit", "shuffle", "sample_ids", "instance_ids"));
    put_plan(agent, header);
    put_roles(agent, pick(eval, "model_roles"));

    const char *model = model_of(eval, agent), *slash = model ? strchr(model, '/') : NULL;
    put_text(agent, "model", model);
    if (slash)
        put_format(agent, "provider", "%.*s", (int)(slash - model), model);
    if (model)
        return;
    put_outside_agent(settings, pick(settings, "task_args"));
    json_array_foreach (pick(header, "plan.steps"), index, step)
        put_outside_agent(settings, pick(step, "params"));
}

static void drop_grading(json_t *value)
{
    const char *key;
    size_t index;
    json_t *part;
    void *next;

    json_array_foreach (value, index, part)
        drop_grading(part);
    json_object_foreach_safe (value, next, key, part) {
        if (is_about_grading(key))
            json_object_del(value, key);
        else
            drop_grading(part);
    }
}

/* A solver that has no other argument is not listed at all. */
static void drop_solver_caches(json_t *settings)
{
    json_t *solvers = pick(settings, "solvers");

    json_object_del(pick(settings, "solver_args"), "cache");
    for (size_t left = json_array_size(solvers); left > 0; left--) {
        json_t *params = pick(json_array_get(solvers, left - 1), "params");
        if (json_object_del(params, "cache") == 0 && !json_object_size(params))
            json_array_remove(solvers, left - 1);
    }
}

static void put_later_settings(json_t *agent, const json_t *config)
{
    json_t *settings = settings_since_format_1(agent);

    drop_grading(pick(settings, "task_args"));
    drop_solver_caches(settings);
    put_members(settings, config, LIST("review", "sentinel"));
    if (pick(config, "token_limit") && !pick_is(config, "token_limit_type", "all"))
        put_members(settings, config, LIST("token_limit_type"));
}

json_t *inspect_common_fields(const json_t *header)
{
    json_t *run = json_object(), *benchmark = put_object(run, "benchmark");
    g_autofree char *version = pick_label(header, "eval.task_version");

    put_agent(put_object(run, "agent"), header);
    put_later_settings(pick(run, "agent"), pick(header, "eval.config"));
    put(benchmark, "name", pick(header, "eval.task"));
    if (!g_str_equal(version, "0")) /* which a task without a version gets */
        put_text(benchmark, "version", version);
    put(run, "batch", pick(header, "eval.task_id"));
    return run;
}

bool inspect_plan_has_tools(const json_t *header)
{
    size_t index;
    json_t *step;

    json_array_foreach (pick(header, "plan.steps"), index, step) {
        if (json_array_size(pick(step, "params.tools")))
            return true;
    }
    return false;
}
