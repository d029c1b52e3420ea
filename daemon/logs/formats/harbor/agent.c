#include "daemon/logs/formats/harbor/agent.h"

#include <string.h>

static void put_model(json_t *agent, const json_t *trial)
{
    const char *configured = pick_text(trial, "config.agent.model_name");
    const char *slash = configured ? strchr(configured, '/') : NULL;

    if (pick_text(trial, "agent_info.model_info.name")) {
        put(agent, "model", pick(trial, "agent_info.model_info.name"));
        put_text(agent, "provider", pick_text(trial, "agent_info.model_info.provider"));
    } else if (slash) {
        put_text(agent, "model", slash + 1);
        put_format(agent, "provider", "%.*s", (int)(slash - configured), configured);
    } else {
        put_text(agent, "model", configured);
    }
}

static void put_mcp_servers(json_t *agent, const json_t *servers)
{
    json_auto_t *names = json_array();
    size_t index;
    json_t *server;

    json_array_foreach (servers, index, server)
        json_array_append(names, json_is_object(server) ? pick(server, "name") : server);
    if (json_array_size(names))
        put(agent, "mcp_servers", names);
}

/* Time and machine given to the agent count as settings; those for set-up and grading do not. */
static void put_agent(json_t *agent, const json_t *trial)
{
    const json_t *config = pick(trial, "config");
    json_t *settings = put_object(agent, "settings");
    json_t *multiplier = pick_first(config, LIST("agent_timeout_multiplier", "timeout_multiplier"));

    put(agent, "scaffold", pick_first(trial, LIST("agent_info.name", "config.agent.name")));
    if (!pick_is(trial, "agent_info.version", "unknown"))
        put_text(agent, "version", pick_text(trial, "agent_info.version"));
    put_model(agent, trial);
    put_mcp_servers(agent, pick(config, "agent.mcp_servers"));

    json_object_update(settings, pick(config, "agent.kwargs"));
    json_object_del(settings, "version");
    put_file_name(settings, "prompt_template", pick_text(settings, "prompt_template_path"));
    put_members(settings, pick(config, "agent"),
                LIST("env", "skills", "override_timeout_sec", "max_timeout_sec"));
    put_members(settings, pick(config, "environment"),
                LIST("override_cpus", "override_memory_mb", "override_gpus"));
    if (number_or(multiplier, 0) != 1)
        put(settings, "timeout_multiplier", multiplier);
}

/* Where a file lies is incidental, but which one it is is not. */
static void put_file_names(json_t *settings, const char *key, const json_t *paths,
                           bool only_absolute)
{
    size_t index;
    json_t *path;

    json_array_foreach (paths, index, path) {
        g_autofree char *name =
            json_is_string(path) ? g_path_get_basename(json_string_value(path)) : NULL;
        if (name && (!only_absolute || strchr("/~", *json_string_value(path))))
            json_array_append_new(json_array_at(settings, key), json_string(name));
    }
}

static void put_later_settings(json_t *settings, const json_t *config)
{
    const json_t *user = pick(config, "user_agent");

    put_members(settings, config, LIST("extra_instructions"));
    put_file_names(settings, "extra_instruction_names", pick(config, "extra_instruction_paths"),
                   false);
    put_file_names(settings, "skill_names", pick(config, "agent.skills"), true);
    put_members(settings, pick(config, "agent"), LIST("extra_allowed_hosts"));
    put_file_name(settings, "loaded_trajectory", pick_text(config, "agent.load_trajectory"));
    if (json_is_true(pick(config, "agent.resume_trajectory")))
        put(settings, "resume_trajectory", json_true());
    if (!user)
        return;
    json_t *simulated = put_object(settings, "user_agent");
    put_members(simulated, user, LIST("name", "model_name", "kwargs"));
    put_file_name(simulated, "persona", pick_text(user, "user_persona_path"));
    put_file_name(simulated, "prompt_template", pick_text(user, "user_prompt_template_path"));
}

void harbor_put_agent(json_t *agent, const json_t *trial, const json_t *former)
{
    json_auto_t *earlier = json_object();

    put_agent(agent, trial);
    if (former != trial) {
        put_agent(earlier, former);
        put(agent, "former_settings", pick(earlier, "settings"));
    }
    put_later_settings(settings_since_format_1(agent), pick(trial, "config"));
}
