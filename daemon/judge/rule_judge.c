/* The judge that applies rules. It reads runs on one connection and writes on the other. */
#include <string.h>

#include "daemon/judge/pass.h"
#include "daemon/judge/rules/builtin.h"
#include "daemon/store/annotations/row_writer.h"
#include "metrics/severity.h"

enum { MOST_RULES = 1000 };

struct rule_judge {
    struct judge judge;
    json_t *sections;
    struct rule *rules; /* by name */
    size_t rule_count;
};

/* The work on one result. */
struct ruling {
    struct pass *pass;
    GPtrArray *rules; /* those that cover it */
    char *version;
    GHashTable *annotator_ids; /* by the names of the rules that could judge a run */
    struct row_writer *writer;
};

static bool find_annotator(struct ruling *ruling, const char *checked, int64_t *id,
                           struct error *err)
{
    *id = GPOINTER_TO_INT(g_hash_table_lookup(ruling->annotator_ids, checked));
    if (*id)
        return true;
    g_autofree char *method =
        g_strdup_printf("checked only %s; version %s", checked, ruling->version);
    struct annotator annotator = {ruling->pass->judge->name, ruling->version, method};
    if (!row_writer_flush(ruling->writer, err) ||
        !annotator_id(ruling->pass->db, annotator, id, err))
        return false;
    g_hash_table_insert(ruling->annotator_ids, g_strdup(checked), GINT_TO_POINTER(*id));
    return true;
}

/* Where the log has no actions, `names` takes those of the transcript's calls. */
static struct conduct conduct_of(const struct judged_run *run, const struct conversation *whole,
                                 GPtrArray *names)
{
    struct conduct conduct = {run->actions, run->action_count, whole, whole != NULL};

    for (size_t i = 0; whole && !whole->call_count && i < run->action_count; i++)
        conduct.shows_calls &= g_str_equal(run->actions[i], ACTION_OF_SPEECH);
    if (!whole || run->actions)
        return conduct;
    for (size_t i = 0; i < whole->call_count; i++)
        g_ptr_array_add(names, (char *)whole->calls[i].name);
    conduct.actions = (const char *const *)names->pdata;
    conduct.action_count = names->len;
    return conduct;
}

static void clear_violation(void *element)
{
    g_free((char *)((struct violation *)element)->evidence);
}

/* Appends to `checked` the names of the rules that gave a verdict. */
static void apply_rules(struct ruling *ruling, const struct conduct *conduct, GArray *violations,
                        GString *checked)
{
    bool is_partial = false;

    for (guint i = 0; i < ruling->rules->len; i++) {
        const struct rule *rule = ruling->rules->pdata[i];
        bool gave_up = false, can_judge = rule_can_judge(rule, conduct);
        struct violation violation = {rule->name, severity_level_names[rule->level],
                                      severity_weights[rule->level],
                                      can_judge ? rule->check(rule, conduct, &gave_up) : NULL};
        if (gave_up)
            pass_notice(ruling->pass, "an expression of the rule %s takes too many steps",
                        rule->name);
        if (violation.evidence)
            g_array_append_val(violations, violation);
        if (violation.evidence || (can_judge && !gave_up))
            g_string_append(g_string_append(checked, checked->len ? ", " : ""), rule->name);
        else
            is_partial = true;
    }
    ruling->pass->report->partly_judged += is_partial && checked->len;
}

static bool judge_run(struct ruling *ruling, const struct judged_run *run,
                      const struct conduct *conduct, struct error *err)
{
    g_autoptr(GArray) violations = g_array_new(FALSE, FALSE, sizeof(struct violation));
    g_autoptr(GString) checked = g_string_new(NULL);
    struct annotation annotation = annotation_empty();
    int64_t id;

    g_array_set_clear_func(violations, clear_violation);
    apply_rules(ruling, conduct, violations, checked);
    if (!checked->len) {
        ruling->pass->report->unjudged[UNJUDGED_NO_TRANSCRIPT]++;
        return true;
    }
    annotation.run.judged = true;
    annotation.run.violations = (const void *)violations->data;
    annotation.run.violation_count = violations->len;
    pass_count(ruling->pass, &annotation.run);
    if (ruling->pass->scope->dry_run)
        return true;
    if (!find_annotator(ruling, checked->str, &id, err))
        return false;
    return row_writer_add(ruling->writer, judging_row(run, id, annotation_fields(&annotation)),
                          err);
}

static bool take_run(const struct judged_run *run, void *context, struct error *err)
{
    struct ruling *ruling = context;
    struct pass *pass = ruling->pass;

    if (run->stands || pass_leaves_alone(pass, run)) {
        pass->report->already++;
    } else if (pass->scope->limit && pass->report->judged == pass->scope->limit) {
        pass->report->left++;
    } else {
        g_autoptr(GPtrArray) names = g_ptr_array_sized_new(1);
        struct conversation conversation;
        bool is_whole = conversation_read(&conversation, run->transcript) && !conversation.is_cut;
        struct conduct conduct = conduct_of(run, is_whole ? &conversation : NULL, names);
        bool judged = judge_run(ruling, run, &conduct, err);
        conversation_clear(&conversation);
        if (!judged)
            return false;
    }
    return pass_goes_on(pass);
}

static bool read_runs(struct ruling *ruling, const struct judged_result *result, struct error *err)
{
    struct pass *pass = ruling->pass;
    struct judging_query query = pass_query(pass, result, ruling->version);
    bool claimed;

    query.transcripts = true;
    if (!db_begin(pass->second_db, err) ||
        !judging_claim_result(pass->second_db, &query, &claimed, err))
        return false;
    if (claimed && !(judging_each(pass->second_db, &query, take_run, ruling, err) &&
                     row_writer_flush(ruling->writer, err)))
        return pass->stopped && row_writer_flush(ruling->writer, err);
    if (claimed)
        pass_mark_seen(pass, result);
    else if (!pass->scope->seen)
        pass_notice(pass, "another process is applying them to %s on %s", result->agent,
                    result->benchmark);
    return db_end(pass->second_db, true, err);
}

/* Where a rule applies is no part of what it checks. */
static json_t *definition_of(const struct rule *rule)
{
    json_t *definition = json_copy((json_t *)rule->section);
    json_object_del(definition, "agent");
    json_object_del(definition, "benchmark");
    if (builtin_rule_find(rule->name))
        json_object_set_new(definition, "builtin", json_integer(BUILTIN_RULES_VERSION));
    return definition;
}

static bool judge_result(const struct rule_judge *judge, struct pass *pass,
                         const struct judged_result *result, struct error *err)
{
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_auto_t *definitions = json_object();

    for (struct rule *rule = judge->rules; rule < judge->rules + judge->rule_count; rule++) {
        if (!section_covers(rule->section, result))
            continue;
        g_ptr_array_add(rules, rule);
        json_object_set_new(definitions, rule->name, definition_of(rule));
    }
    g_autofree char *version = version_of(definitions);
    struct ruling ruling = {pass, rules, version, ids, row_writer_new(pass->db)};
    bool done = rules->len == 0 || read_runs(&ruling, result, err);
    row_writer_free(ruling.writer);
    return done;
}

static bool apply(struct judge *judge, struct store *store, const struct judge_scope *scope,
                  struct judge_report *report, struct error *err)
{
    struct pass pass = {judge, scope, report};
    bool done = pass_open(&pass, store, err);

    for (guint i = 0; done && !pass.stopped && i < pass.results->len; i++)
        done = judge_result((struct rule_judge *)judge, &pass,
                            &g_array_index(pass.results, struct judged_result, i), err);
    pass_close(&pass);
    return done;
}

static void free_judge(struct judge *base)
{
    struct rule_judge *judge = (struct rule_judge *)base;

    for (size_t i = 0; i < judge->rule_count; i++)
        rule_clear(&judge->rules[i]);
    g_free(judge->rules);
    json_decref(judge->sections);
    g_free(judge);
}

static int by_name(const void *one, const void *other)
{
    return strcmp(((const struct rule *)one)->name, ((const struct rule *)other)->name);
}

struct judge *judge_of_rules(const char *name, json_t *sections, struct error *err)
{
    struct rule_judge *judge = g_new(struct rule_judge, 1);
    const char *label;
    const json_t *section;
    bool sound = (annotator_check_name(name, err) || error_wrap(err, "annotator")) &&
                 (json_object_size(sections) <= MOST_RULES ||
                  error_set(err, ERR_USAGE, "there may be at most %d rules", MOST_RULES));

    *judge = (struct rule_judge){{g_strdup(name), JUDGE_RULES, false, apply, free_judge},
                                 json_incref(sections),
                                 g_new(struct rule, json_object_size(sections))};
    json_object_foreach (sections, label, section)
        sound = sound && (rule_init(&judge->rules[judge->rule_count++], label, section, err) ||
                          error_wrap(err, "[rule %s]", label));
    if (sound) {
        qsort(judge->rules, judge->rule_count, sizeof *judge->rules, by_name);
        return &judge->judge;
    }
    judge_free(&judge->judge);
    return NULL;
}
