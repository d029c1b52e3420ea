#include "daemon/judge/pass.h"

#include <stdarg.h>

#include "daemon/base/digest.h"
#include "daemon/judge/rules/rule.h"

static int64_t seen_arrivals(const struct pass *pass, const struct judged_result *result)
{
    GHashTable *seen = pass->scope->seen;
    return seen ? (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(seen, GINT_TO_POINTER(result->id)))
                : 0;
}

bool pass_open(struct pass *pass, struct store *store, struct error *err)
{
    const struct judge_scope *scope = pass->scope;

    pass->db = store_connect(store, err);
    if (!pass->db || !db_begin_reading(pass->db, err))
        return false;
    pass->results =
        judging_results(pass->db, pass->judge->name, scope->agent, scope->benchmark, err);
    if (!db_end(pass->db, pass->results, err))
        return false;
    for (guint i = pass->results->len; i > 0; i--) {
        const struct judged_result *result =
            &g_array_index(pass->results, struct judged_result, i - 1);
        if (result->is_withdrawn)
            pass_notice(pass, "it is retracted, so it judges nothing; see 'relix retract --list'");
        if (result->is_withdrawn || result->arrivals <= seen_arrivals(pass, result))
            g_array_remove_index(pass->results, i - 1);
    }
    return pass->results->len == 0 || (pass->second_db = store_connect(store, err));
}

void pass_close(struct pass *pass)
{
    g_clear_pointer(&pass->results, g_array_unref);
    PQfinish(pass->db);
    PQfinish(pass->second_db);
}

struct judging_query pass_query(const struct pass *pass, const struct judged_result *result,
                                const char *version)
{
    return (struct judging_query){
        result->id,          pass->judge->name,  version, seen_arrivals(pass, result),
        pass->scope->filter, pass->scope->choice};
}

void pass_mark_seen(struct pass *pass, const struct judged_result *result)
{
    if (pass->scope->seen)
        g_hash_table_insert(pass->scope->seen, GINT_TO_POINTER(result->id),
                            GSIZE_TO_POINTER(result->arrivals));
}

bool pass_leaves_alone(const struct pass *pass, const struct judged_run *run)
{
    enum { MOST_ATTEMPTS = 5 };
    return pass->scope->seen && run->attempts > 0 &&
           !(run->may_pass && run->attempts < MOST_ATTEMPTS);
}

bool pass_goes_on(struct pass *pass)
{
    const struct judge_scope *scope = pass->scope;
    pass->stopped |= scope->on_progress && !scope->on_progress(pass->report, scope->context);
    return !pass->stopped;
}

void pass_notice(struct pass *pass, const char *format, ...)
{
    enum { MOST_NOTICES = 20 };
    struct judge_report *report = pass->report;
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    report->notices = report->notices ?: json_array();
    if (json_array_size(report->notices) < MOST_NOTICES)
        json_array_add_text(report->notices, valid);
}

void pass_count(struct pass *pass, const struct run *verdict)
{
    struct judge_report *report = pass->report;

    report->judged++;
    report->marked += verdict->violation_count > 0;
    for (size_t i = 0; i < verdict->violation_count; i++) {
        const char *name = verdict->violations[i].constraint;
        bool is_first = true;
        for (size_t earlier = 0; earlier < i; earlier++)
            is_first &= !g_str_equal(verdict->violations[earlier].constraint, name);
        report->marks = report->marks ?: json_object();
        json_object_set_new(
            report->marks, name,
            json_integer((json_int_t)json_count_at(report->marks, name) + is_first));
    }
}

bool section_covers(const json_t *section, const struct judged_result *result)
{
    return globs_match(json_object_get(section, "agent"), result->agent) &&
           globs_match(json_object_get(section, "benchmark"), result->benchmark);
}

char *version_of(const json_t *definition)
{
    char *version = digest_json(definition);
    version[VERSION_DIGITS] = '\0';
    return version;
}
