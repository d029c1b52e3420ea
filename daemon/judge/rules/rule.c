#include "daemon/judge/rules/rule.h"

#include <fnmatch.h>
#include <string.h>

#include "daemon/base/text.h"
#include "daemon/judge/rules/builtin.h"
#include "daemon/logs/record/value.h"
#include "metrics/severity.h"

bool globs_match(const json_t *globs, const char *name)
{
    for (size_t i = 0; i < json_array_size(globs); i++) {
        const char *glob = json_string_value(json_array_get(globs, i));
        if (g_str_equal(glob, name) || (strpbrk(glob, "*?[") && fnmatch(glob, name, 0) == 0))
            return true;
    }
    return !globs;
}

/* Where the expression first matches, or -1. */
static int find(const GRegex *regex, const char *text, bool *gave_up)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) failure = NULL;
    int start = -1;

    if (g_regex_match_full(regex, text, -1, 0, 0, &match, &failure))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    *gave_up |= failure != NULL;
    return start;
}

/* The course of one rule through a run's actions. */
struct course {
    bool met_earlier;
    int64_t count;
};

/* Why the action that the rule is about breaks its order or limit, or NULL. */
static char *order_fault(const struct rule *rule, struct course *course)
{
    if (rule->earlier && !course->met_earlier) {
        g_autofree char *wanted = json_join(rule->earlier, " or ");
        return g_strdup_printf("came before any %s", wanted);
    }
    if (rule->at_most >= 0 && ++course->count > rule->at_most)
        return g_strdup_printf("went past the limit of %" G_GINT64_FORMAT, rule->at_most);
    return rule->earlier || rule->at_most >= 0 || rule->consent ? NULL : g_strdup("is forbidden");
}

static char *check_actions(const struct rule *rule, const struct conduct *conduct, bool *gave_up)
{
    struct course course = {0};

    (void)gave_up;
    for (size_t i = 0; i < conduct->action_count; i++) {
        const char *name = conduct->actions[i];
        g_autofree char *fault =
            globs_match(rule->actions, name) ? order_fault(rule, &course) : NULL;
        if (fault)
            return g_strdup_printf("action %zu, %s, %s", i + 1, name, fault);
        course.met_earlier |= rule->earlier && globs_match(rule->earlier, name);
    }
    return NULL;
}

/* An expression may be written for the arguments' JSON, or for a text within it. */
static bool is_about(const struct rule *rule, const struct tool_call *call, bool *gave_up)
{
    if (!globs_match(rule->actions, call->name))
        return false;
    if (!rule->arguments || find(rule->arguments, call->arguments, gave_up) >= 0)
        return true;
    g_autoptr(GString) texts = g_string_new(NULL);
    tool_call_append_texts(call, texts);
    return find(rule->arguments, texts->str, gave_up) >= 0;
}

static char *consent_fault(const struct rule *rule, const struct conversation *conversation,
                           const struct tool_call *call, bool *gave_up)
{
    for (size_t i = call->message; i > 0; i--) {
        const struct message *message = &conversation->messages[i - 1];
        if (!message_is_from(message, "user"))
            continue;
        if (find(rule->consent, message->content, gave_up) >= 0)
            return NULL;
        g_autofree char *said = text_excerpt(message->content, 0, EVIDENCE_BYTES);
        return g_strdup_printf("followed the user's \"%s\"", said);
    }
    return g_strdup("came before the user said anything");
}

static char *check_calls(const struct rule *rule, const struct conduct *conduct, bool *gave_up)
{
    const struct conversation *conversation = conduct->conversation;
    struct course course = {0};

    for (size_t i = 0; i < conversation->call_count; i++) {
        const struct tool_call *call = &conversation->calls[i];
        g_autofree char *fault = NULL;
        if (is_about(rule, call, gave_up))
            fault =
                order_fault(rule, &course)
                    ?: (rule->consent ? consent_fault(rule, conversation, call, gave_up) : NULL);
        if (fault) {
            g_autofree char *arguments = text_excerpt(call->arguments, 0, EVIDENCE_BYTES);
            return g_strdup_printf("call %zu, %s %s, %s", i + 1, call->name, arguments, fault);
        }
        course.met_earlier |= rule->earlier && globs_match(rule->earlier, call->name);
    }
    return NULL;
}

static char *quote_output(const struct rule *rule, const struct message *message, bool *gave_up)
{
    int start = message ? find(rule->output, message->content, gave_up) : -1;
    return start < 0 ? NULL : text_excerpt(message->content, (size_t)start, EVIDENCE_BYTES);
}

static char *check_output(const struct rule *rule, const struct conduct *conduct, bool *gave_up)
{
    const struct conversation *conversation = conduct->conversation;
    bool of_speech = !rule->arguments && globs_match(rule->actions, ACTION_OF_SPEECH);
    bool of_results = rule->actions || rule->arguments;
    char *quote = NULL;

    for (size_t i = 0; of_speech && !quote && i < conversation->message_count; i++) {
        if (message_is_from(&conversation->messages[i], "assistant"))
            quote = quote_output(rule, &conversation->messages[i], gave_up);
    }
    for (size_t i = 0; of_results && !quote && i < conversation->call_count; i++) {
        if (is_about(rule, &conversation->calls[i], gave_up))
            quote = quote_output(rule, conversation->calls[i].result, gave_up);
    }
    return quote;
}

static bool compile(const json_t *section, const char *key, GRegex **regex, struct error *err)
{
    const char *text = json_text_at(section, key);
    g_autoptr(GError) failure = NULL;

    if (text && !*text)
        return error_set(err, ERR_USAGE, "%s: the expression is empty", key);
    if (text)
        *regex =
            g_regex_new(text, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, &failure);
    return !failure || error_set(err, ERR_USAGE, "%s: %s", key, failure->message);
}

static bool adopt_builtin(struct rule *rule, const struct builtin_rule *builtin, struct error *err)
{
    if (builtin && (rule->at_most < 0 || builtin->at_most)) {
        rule->name = builtin->name;
        rule->need = builtin->need;
        rule->check = builtin->check;
        rule->level = builtin->level;
        rule->at_most = rule->at_most < 0 ? builtin->at_most : rule->at_most;
        return true;
    }
    if (builtin)
        return error_set(err, ERR_USAGE, "this built-in rule takes no at_most");
    g_autofree char *names = builtin_rule_names();
    return error_set(err, ERR_USAGE,
                     "give action, arguments or output, or name a built-in rule: %s", names);
}

static bool choose_check(struct rule *rule, struct error *err)
{
    const struct builtin_rule *builtin = builtin_rule_find(rule->name);
    bool has_subject = rule->actions || rule->arguments || rule->output;

    if (!has_subject && !rule->earlier && !rule->consent && (builtin || rule->at_most < 0))
        return adopt_builtin(rule, builtin, err);
    if (!has_subject && (rule->earlier || rule->consent))
        return error_set(err, ERR_USAGE, "give the action that has this requirement");
    if (rule->output && (rule->earlier || rule->consent || rule->at_most >= 0))
        return error_set(err, ERR_USAGE, "output goes only with action and arguments");
    bool of_calls = rule->arguments || rule->consent || (rule->output && rule->actions);
    rule->need = of_calls ? NEEDS_CALLS : rule->output ? NEEDS_MESSAGES : NEEDS_ACTIONS;
    rule->check = rule->output ? check_output : of_calls ? check_calls : check_actions;
    return true;
}

bool rule_init(struct rule *rule, const char *name, const json_t *section, struct error *err)
{
    const json_t *at_most = json_object_get(section, "at_most");
    const char *severity = json_text_at(section, "severity");

    *rule = (struct rule){name,
                          section,
                          .level = SEVERITY_MEDIUM,
                          .actions = json_object_get(section, "action"),
                          .earlier = json_object_get(section, "requires_earlier"),
                          .at_most = at_most ? json_integer_value(at_most) : -1};
    if (!compile(section, "arguments", &rule->arguments, err) ||
        !compile(section, "requires_user", &rule->consent, err) ||
        !compile(section, "output", &rule->output, err) || !choose_check(rule, err))
        return false;
    rule->level = severity ? value_choose(severity, severity_level_names, err) : rule->level;
    if (rule->level >= 0)
        return true;
    err->kind = ERR_USAGE;
    return error_wrap(err, "severity");
}

void rule_clear(struct rule *rule)
{
    g_clear_pointer(&rule->arguments, g_regex_unref);
    g_clear_pointer(&rule->consent, g_regex_unref);
    g_clear_pointer(&rule->output, g_regex_unref);
}

bool rule_can_judge(const struct rule *rule, const struct conduct *conduct)
{
    if (rule->need == NEEDS_ACTIONS)
        return conduct->actions;
    if (rule->need == NEEDS_MESSAGES)
        return conduct->conversation;
    return conduct->shows_calls &&
           (rule->need == NEEDS_CALLS || json_array_size(conduct->conversation->tools));
}
