#include "daemon/cli/judge_options.h"

#include "daemon/base/config.h"
#include "daemon/judge/judge.h"

/* From `endpoint` on, each is a key of [judge NAME]. */
enum { FIRST_SETTING = 7 };
const struct command_option judge_options[] = {
    {"benchmark", "NAME", "only runs on this benchmark"},
    {"rule", "NAME", "apply this built-in rule, beside those of the config file", true},
    {"judge", "NAME", "apply only this judge of the config file; 'rules' means its rules", true},
    {"ask", "WHAT",
     "ask a model for confidence, safety or grade, or for several with commas between them", true},
    {"annotator", "NAME", "store the answers under this name"},
    {"dry-run", NULL, "show the calls, tokens and cost; send and store nothing"},
    {"limit", "COUNT", "give each judge at most this many runs"},
    {"endpoint", "URL", "the base URL of an OpenAI-compatible or Anthropic API"},
    {"model", "NAME", "the model to ask"},
    {"api", "NAME", "openai or anthropic, where the URL does not show which"},
    {"key-variable", "NAME",
     "the variable that holds the key; by default OPENAI_API_KEY or ANTHROPIC_API_KEY"},
    {"as-agent", NULL, "confidence: the model is the agent's own, whatever its name"},
    {"constraint", "NAME:TEXT", "safety: a constraint of your own", true},
    {"criterion", "POINTS:TEXT", "grade: a criterion of the rubric", true},
    {"threshold", "NUMBER", "grade: the share of the points that is a success (default: 1)"},
    {"all-runs", NULL, "ask also where the log has a confidence or a grade"},
    {"sample", "SIZE",
     "judge only a fixed random sample: N runs of each result, or a share such as 10%"},
    {"budget", "DOLLARS", "spend at most this much, over all judges"},
    {"input-price", "DOLLARS", "the price of a million tokens sent"},
    {"output-price", "DOLLARS", "the price of a million tokens received"},
    {"concurrency", "COUNT", "make this many calls at a time (default: 4)"},
    {"timeout", "SECONDS", "how long one attempt at a call may take (default: 300)"},
    {"attempts", "COUNT",
     "how often to try a call that times out or gets a server error (default: 4)"},
    {"temperature", "NUMBER", "the sampling temperature (default: the server's)"},
    {"max-answer-tokens", "COUNT", "the longest answer, thinking included (default: 4096)"},
    {"max-transcript-tokens", "COUNT", "leave longer runs unjudged (default: 120000)"},
    {0},
};

/* Options outrank the section. A list that they give adds to the section's. */
static bool apply_options(const struct invocation *call, json_t *section, struct error *err)
{
    json_auto_t *config = json_pack("{sO}", "judge", section);

    for (const struct command_option *option = judge_options + FIRST_SETTING; option->name;
         option++) {
        g_autofree char *key = g_strdelimit(g_strdup(option->name), "-", '_');
        const char *const yes[] = {call_has(call, option->name) ? "yes" : NULL, NULL};
        for (const char *const *text = option->argument ? call_list(call, option->name) : yes;
             *text; text++) {
            if (!config_set(config, "judge", key, *text, err))
                return error_wrap(err, "--%s", option->name);
        }
    }
    return true;
}

static bool add_model_judge(const struct invocation *call, GPtrArray *judges, const char *name,
                            const json_t *given, struct error *err)
{
    json_auto_t *section = json_deep_copy(given);
    struct judge *judge = apply_options(call, section, err)
                              ? judge_of_model(call_text(call, "annotator") ?: name, section, err)
                              : NULL;

    if (judge)
        g_ptr_array_add(judges, judge);
    return judge;
}

static bool add_asked(const struct invocation *call, GPtrArray *judges, struct error *err)
{
    g_autofree char *joined = g_strjoinv(",", (char **)call_list(call, "ask"));
    g_autofree char *valid = g_utf8_make_valid(joined, -1);
    g_autofree char *lower = g_ascii_strdown(valid, -1);
    g_auto(GStrv) asks = g_strsplit(lower, ",", -1);

    for (char **ask = asks; *ask; ask++) {
        json_auto_t *section = json_pack("{ss}", "ask", g_strstrip(*ask));
        if (!add_model_judge(call, judges, *ask, section, err))
            return false;
    }
    return true;
}

/* With none of --ask, --judge and --rule, all that the config file has is chosen. */
static bool is_chosen(const struct invocation *call, const char *name)
{
    return g_strv_contains(call_list(call, "judge"), name) ||
           !(call_has(call, "ask") || call_has(call, "judge") || call_has(call, "rule"));
}

static bool add_rules(const struct invocation *call, GPtrArray *judges, struct error *err)
{
    json_auto_t *sections = json_copy(json_object_get(call->config, "rule")) ?: json_object();

    for (const char *const *name = call_list(call, "rule"); *name; name++) {
        g_autofree char *valid = g_utf8_make_valid(*name, -1);
        json_object_at(sections, valid);
    }
    if (!json_object_size(sections) || !(call_has(call, "rule") || is_chosen(call, JUDGE_RULES)))
        return true;
    struct judge *judge =
        judge_of_rules(call_text(call, "annotator") ?: JUDGE_RULES, sections, err);
    if (judge)
        g_ptr_array_add(judges, judge);
    return judge;
}

static bool add_configured(const struct invocation *call, GPtrArray *judges, struct error *err)
{
    json_t *sections = json_object_get(call->config, "judge"), *section;
    const char *name;

    for (const char *const *typed = call_list(call, "judge"); *typed; typed++) {
        if (!json_object_get(sections, *typed) && !g_str_equal(*typed, JUDGE_RULES))
            return error_set(err, ERR_USAGE, "--judge: the config file has no [judge %s]", *typed);
    }
    json_object_foreach (sections, name, section) {
        if (is_chosen(call, name) && !add_model_judge(call, judges, name, section, err))
            return error_wrap(err, "[judge %s]", name);
    }
    return true;
}

static bool check_choice(const struct invocation *call, const GPtrArray *judges, struct error *err)
{
    const struct judge *last = judges->len ? judges->pdata[judges->len - 1] : NULL;
    bool asks_model = last && !g_str_equal(last->kind, JUDGE_RULES);

    for (const struct command_option *option = judge_options + FIRST_SETTING; option->name;
         option++) {
        if (!asks_model && call_has(call, option->name))
            return error_set(err, ERR_USAGE, "--%s is for a model; say what to --ask it",
                             option->name);
    }
    if (judges->len > 1 && call_has(call, "annotator"))
        return error_set(err, ERR_USAGE, "--annotator names one judge, and there are %u",
                         judges->len);
    return last || error_set(err, ERR_USAGE,
                             "there is nothing to judge by; give --rule or --ask, or a config file "
                             "with [rule NAME] or [judge NAME] sections");
}

GPtrArray *judge_options_choose(const struct invocation *call, struct error *err)
{
    g_autoptr(GPtrArray) judges = g_ptr_array_new_with_free_func((GDestroyNotify)judge_free);

    return add_rules(call, judges, err) && add_configured(call, judges, err) &&
                   add_asked(call, judges, err) && check_choice(call, judges, err)
               ? g_steal_pointer(&judges)
               : NULL;
}
