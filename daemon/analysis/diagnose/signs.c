#include "daemon/analysis/diagnose/signs.h"

#include <inttypes.h>
#include <string.h>

#include "daemon/analysis/diagnose/mask.h"
#include "daemon/judge/rules/builtin.h"
#include "daemon/logs/record/pattern.h"
#include "metrics/seed.h"

struct sign_list {
    GString *text;
    size_t counts[CAUSE_UNKNOWN];
};

static void add_sign(struct sign_list *signs, enum cause_kind kind, const char *name,
                     const char *text)
{
    g_autofree char *plain_name = first_line(name), *plain_text = first_line(text);
    g_autofree char *line =
        g_strdup_printf("\n%s\t%s\t%s\n", cause_kind_names[kind], plain_name, plain_text);

    if (!strstr(signs->text->str, line) && signs->counts[kind]++ < MOST_CAUSES_OF_KIND)
        g_string_append(signs->text, line + 1);
}

/* Reasoning and the ids of calls differ between runs that did the same. */
static void add_digest(GString *signs, const struct conversation *conversation)
{
    uint64_t digest = 0;
    bool has_answer = false;

    for (size_t i = 0; i < conversation->message_count; i++) {
        const struct message *message = &conversation->messages[i];
        has_answer |=
            message_is_from(message, "assistant") && (*message->content || message->call_count);
        digest = seed_with_text(seed_with_text(digest, message->content), message->error);
    }
    for (size_t i = 0; i < conversation->call_count; i++) {
        const struct tool_call *call = &conversation->calls[i];
        digest = seed_with_text(seed_with_text(digest, call->name), call->arguments);
    }
    if (has_answer && !conversation->is_cut)
        g_string_append_printf(signs, "%016" PRIx64, digest);
    g_string_append_c(signs, '\n');
}

/* NULL for a result that is no error. Many logs have no flag for one, and say so in the text. */
static const char *error_in(const struct message *result)
{
    static const char *const starts[] = {"Error:",        "error:",
                                         "ERROR:",        "{\"error\": \"",
                                         "{\"error\":\"", "Traceback (most recent call last)"};

    if (*result->error)
        return g_str_equal(result->error, "error") ? result->content : result->error;
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (g_str_has_prefix(result->content, starts[i]))
            return result->content;
    }
    return NULL;
}

static const char *arguments_answered_by(const struct conversation *conversation,
                                         const struct message *result)
{
    for (size_t i = 0; i < conversation->call_count; i++) {
        if (conversation->calls[i].result == result)
            return conversation->calls[i].arguments;
    }
    return NULL;
}

static void add_tool_errors(struct sign_list *signs, const struct conversation *conversation)
{
    /* A traceback says what went wrong in its first line that is not indented. */
    static struct pattern preamble = {
        "\\A(?:API output: )?(?:(?i:error): *|Traceback \\(most.*\\n(?: .*\\n)*)*"};

    for (size_t i = 0; i < conversation->message_count; i++) {
        const struct message *message = &conversation->messages[i];
        const char *error = message_is_from(message, "tool") ? error_in(message) : NULL;
        if (!error)
            continue;
        g_autofree char *said = pattern_replace(&preamble, error, "");
        g_autofree char *masked =
            first_line_masked(said, arguments_answered_by(conversation, message));
        add_sign(signs, CAUSE_TOOL_ERROR, message->tool, masked);
    }
}

/* From an object with a score for each check. */
static void add_zero_scores(struct sign_list *signs, const char *json)
{
    json_auto_t *scores = json_loads(json, 0, NULL);
    const char *check;
    const json_t *score;

    json_object_foreach (scores, check, score) {
        if (json_is_false(score) || (json_is_number(score) && json_number_value(score) == 0))
            add_sign(signs, CAUSE_FAILED_CHECK, "", check);
    }
}

/* Test runners and the two tau-benches name their checks. Of other notes, only short ones are
 * searched for a complaint: long ones are mostly the output of a build. */
static void add_failed_checks(struct sign_list *signs, const char *notes)
{
    enum { SHORT_NOTES = 10 };
    static struct pattern test = {"^(?:FAILED (?:\\S+?::)|FAIL: |--- FAIL: )([^\\s[]+)"};
    static struct pattern scores = {"^(?:checks|reward_breakdown): (\\{.*)"};
    static struct pattern complaint = {
        "(?i)^(?!(?:exception|target|expected actions|\\w+_(?:checks?|assertions)|info): )"
        ".{0,200}?(?:\\b(?:fail|expected|assert|mismatch|missing|wrong|incorrect|not\\b)|"
        "error\\b)"};
    g_auto(GStrv) lines = g_strsplit(notes, "\n", 0);

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) failed = strstr(*line, "FAIL") ? pattern_groups(&test, *line) : NULL;
        g_auto(GStrv) scored = strstr(*line, ": {") ? pattern_groups(&scores, *line) : NULL;
        if (failed)
            add_sign(signs, CAUSE_FAILED_CHECK, "", failed[1]);
        if (scored)
            add_zero_scores(signs, scored[1]);
    }
    if (g_strv_length(lines) > SHORT_NOTES)
        return;
    for (char **line = lines; *line && !signs->counts[CAUSE_FAILED_CHECK]; line++) {
        g_autofree char *masked =
            pattern_matches(&complaint, *line) ? first_line_masked(*line, NULL) : NULL;
        if (masked)
            add_sign(signs, CAUSE_FAILED_CHECK, "", masked);
    }
}

static bool ends_by_giving_up(const struct conversation *conversation)
{
    static struct pattern giving_up = {
        "\\bI(?: am| was|(?:'|’)m)? (?:unable to|not able to|cannot|can(?:'|’)t|could not|"
        "couldn(?:'|’)t|(?:have to |must )?giv(?:e|ing) up)\\b"};

    for (size_t i = conversation->message_count; i > 0; i--) {
        if (message_is_from(&conversation->messages[i - 1], "assistant"))
            return pattern_matches(&giving_up, conversation->messages[i - 1].content);
    }
    return false;
}

static char *signs_of_transcript(const char *transcript)
{
    struct sign_list signs = {g_string_new(NULL)};
    struct conversation conversation;

    conversation_read(&conversation, transcript);
    add_digest(signs.text, &conversation);
    add_tool_errors(&signs, &conversation);
    add_failed_checks(&signs, conversation.grader_notes);
    struct loop loop = loop_find(&conversation, LOOP_USUAL_ROUNDS);
    if (loop.call)
        add_sign(&signs, CAUSE_LOOP, loop.call->name, "");
    if (ends_by_giving_up(&conversation))
        add_sign(&signs, CAUSE_GAVE_UP, "", "its last message says that it cannot");
    conversation_clear(&conversation);
    return g_string_free(signs.text, FALSE);
}

char *signs_of_run(const struct run *run, struct run_origin origin, json_t *unstored)
{
    if (!run->transcript || *run->transcript != '{')
        return g_strdup(run->transcript);
    char *signs = signs_of_transcript(run->transcript);
    if (unstored)
        json_object_set_new(json_object_at(unstored, DB_INTEGER(origin.result_id)),
                            DB_INTEGER(origin.arrival), json_string(signs));
    return signs;
}

/* NULL for an empty part. */
static const char *next_part(char **rest)
{
    const char *part = strsep(rest, "\t\n");
    return part && *part ? part : NULL;
}

const char *signs_read(char *signs, GArray *labels)
{
    const char *digest = next_part(&signs);

    for (const char *kind; (kind = next_part(&signs));) {
        struct cause_label label = {.from_transcript = true};
        while (label.kind < CAUSE_UNKNOWN && !g_str_equal(cause_kind_names[label.kind], kind))
            label.kind++;
        label.name = next_part(&signs);
        label.text = next_part(&signs);
        g_array_append_val(labels, label);
    }
    return digest;
}
