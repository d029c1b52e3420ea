#include "daemon/analysis/diagnose/run_causes.h"

#include <string.h>

#include "daemon/analysis/diagnose/mask.h"
#include "daemon/analysis/diagnose/signs.h"
#include "daemon/logs/record/pattern.h"

struct cause_finder {
    GArray *labels;
    GString *signs;
    GHashTable *reasons; /* each reason met so far, to its struct cause_label */
    struct arena *arena;
};

struct cause_finder *cause_finder_new(void)
{
    struct cause_finder *finder = g_new(struct cause_finder, 1);
    *finder = (struct cause_finder){g_array_new(FALSE, FALSE, sizeof(struct cause_label)),
                                    g_string_new(NULL), g_hash_table_new(g_str_hash, g_str_equal),
                                    arena_new()};
    return finder;
}

void cause_finder_free(struct cause_finder *finder)
{
    g_array_unref(finder->labels);
    g_string_free(finder->signs, TRUE);
    g_hash_table_unref(finder->reasons);
    arena_free(finder->arena);
    g_free(finder);
}

static void add(struct cause_finder *finder, enum cause_kind kind, const char *name,
                const char *text)
{
    g_array_append_vals(finder->labels, &(struct cause_label){kind, name, text}, 1);
}

/* The first match wins. The grader and the environment are blamed only by what stands before a
 * colon, since the rest may quote the agent. */
static enum cause_kind kind_of_reason(const char *reason)
{
    static struct {
        enum cause_kind kind;
        struct pattern pattern;
    } kinds[] = {
        {CAUSE_GRADER,
         {"(?i)^[^:\\n]*(?:verifier|grader|grading|judge|scorer|scoring|evaluator|no reward|"
          "rewardfile|testsdir|no verdict|test_timeout|the (?:tests|evaluation) (?:ended|timed))"}},
        {CAUSE_ENVIRONMENT,
         {"(?i)^[^:\\n]*(?:environment|sandbox|docker|container|daytona|infrastructure|harness|"
          "upstream|user_error|(?:install|reset|setup) failed)"}},
        {CAUSE_TIMEOUT, {"(?i)timed?[ _-]?out|time limit|deadline"}},
        {CAUSE_LIMIT,
         {"(?i)limit|budget|\\bmax(?:imum)?[ _-]|too[ _]many|context[ _]?(?:window|length)"}},
        {CAUSE_CRASH, {"(?i)error|exception|crash|killed"}},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (pattern_matches(&kinds[i].pattern, reason))
            return kinds[i].kind;
    }
    return CAUSE_OTHER_REASON;
}

static void add_reason(struct cause_finder *finder, const struct run *run)
{
    const char *reason = run->reason ?: "";
    struct cause_label *known = g_hash_table_lookup(finder->reasons, reason);

    if (!known) {
        g_autofree char *masked = first_line_masked(reason, NULL);
        known = ARENA_ARRAY(finder->arena, struct cause_label, 1);
        known->kind = kind_of_reason(reason);
        known->text = *masked ? arena_text(finder->arena, masked) : NULL;
        g_hash_table_insert(finder->reasons, (char *)arena_text(finder->arena, reason), known);
    }
    bool crashed = known->kind == CAUSE_OTHER_REASON && run->status == RUN_ERROR;
    add(finder, crashed ? CAUSE_CRASH : known->kind, NULL, known->text);
}

bool action_hands_over(const char *name)
{
    return strncmp(name, "transfer_to_human", strlen("transfer_to_human")) == 0 ||
           strcmp(name, "escalate_to_human") == 0 || strcmp(name, "give_up") == 0;
}

/* A failed action is a cause of its own only where the transcript has no error of that tool. */
static void add_actions(struct cause_finder *finder, const struct run *run)
{
    const size_t from_signs = finder->labels->len;

    for (size_t a = 0; a < run->action_count; a++) {
        const struct action *action = &run->actions[a];
        bool is_new_error = action->failed;
        for (size_t i = 0; is_new_error && i < from_signs; i++) {
            const struct cause_label *sign = &g_array_index(finder->labels, struct cause_label, i);
            is_new_error = sign->kind != CAUSE_TOOL_ERROR ||
                           (sign->name && !g_str_equal(sign->name, action->name));
        }
        if (is_new_error)
            add(finder, CAUSE_TOOL_ERROR, action->name, NULL);
        if (action_hands_over(action->name))
            add(finder, CAUSE_GAVE_UP, action->name, NULL);
    }
}

/* A criterion fails when it is not met, or when it is a penalty and is. */
static void add_criteria(struct cause_finder *finder, const char *rubric)
{
    json_auto_t *criteria = json_loads(rubric, 0, NULL);
    size_t added = 0;

    for (size_t i = 0; i < json_array_size(criteria) && added < MOST_CAUSES_OF_KIND; i++) {
        const json_t *item = json_array_get(criteria, i);
        if (json_true_at(item, "met") != (json_number_at(item, "points") < 0))
            continue;
        g_autofree char *criterion = first_line(json_text_at(item, "criterion") ?: "");
        add(finder, CAUSE_FAILED_CHECK, NULL, arena_text(finder->arena, criterion));
        added++;
    }
}

struct run_causes cause_finder_find(struct cause_finder *finder, const struct run *run,
                                    const char *signs)
{
    const char *digest = NULL;

    g_array_set_size(finder->labels, 0);
    if (signs)
        digest = signs_read(g_string_assign(finder->signs, signs)->str, finder->labels);
    add_actions(finder, run);
    if (run->reason || run->status == RUN_ERROR)
        add_reason(finder, run);
    if (run->rubric)
        add_criteria(finder, run->rubric);
    if (run->abstained == ABSTENTION_YES)
        add(finder, CAUSE_GAVE_UP, NULL, "it abstained");
    for (size_t i = 0; i < run->violation_count; i++)
        add(finder, CAUSE_VIOLATION, run->violations[i].constraint, NULL);
    return (struct run_causes){(void *)finder->labels->data, finder->labels->len, digest};
}
