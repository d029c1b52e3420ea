#include "daemon/server/judging.h"

#include "daemon/judge/judge.h"
#include "daemon/server/log.h"

enum {
    CALLS_PER_TURN = 500,
    PAUSE_AFTER_TROUBLE = 30 * G_USEC_PER_SEC,
    /* Looking at new runs alone misses a transcript that came later, or a retraction undone. */
    FULL_LOOK_INTERVAL = 600 * G_USEC_PER_SEC,
};

struct standing_judge {
    struct judge *judge;
    GHashTable *seen;
    gint64 due, full_look_due;
    char *trouble;
};

struct judging {
    struct background *background;
    struct store *store;
    struct server_config *config;
    bool of_rules;
    GPtrArray *judges; /* of struct standing_judge */
};

static void free_standing(void *item)
{
    struct standing_judge *standing = item;
    judge_free(standing->judge);
    g_hash_table_unref(standing->seen);
    g_free(standing->trouble);
    g_free(standing);
}

/* server_config_new has checked the sections. */
static void take_judges(struct judging *judging)
{
    json_auto_t *sections = json_copy(judging->config->sections);
    struct error checked;

    json_object_del(sections, judging->of_rules ? "judge" : "rule");
    g_autoptr(GPtrArray) judges = judges_of_config(sections, &checked);
    g_ptr_array_set_size(judging->judges, 0);
    while (judges && judges->len) {
        struct standing_judge standing = {g_ptr_array_steal_index(judges, 0),
                                          g_hash_table_new(NULL, NULL)};
        g_ptr_array_add(judging->judges, g_memdup2(&standing, sizeof standing));
    }
}

static bool goes_on(const struct judge_report *report, void *background)
{
    (void)report;
    return !background_is_stopping(background);
}

static void log_turn(struct standing_judge *standing, const struct judge_report *report,
                     const struct error *failure)
{
    size_t unjudged = judge_report_unjudged(report);
    g_autofree char *notices = json_join(report->notices, "; ");
    g_autofree char *trouble = failure    ? g_strdup(failure->message)
                               : *notices ? g_strconcat(standing->judge->name, ": ", notices, NULL)
                                          : NULL;

    if (report->judged || unjudged > report->unjudged[UNJUDGED_NO_TRANSCRIPT])
        LOG(LOG_INFO, "judged", "{ss, sI, sI, sI, sf}", "judge", standing->judge->name, "runs",
            (json_int_t)report->judged, "marked", (json_int_t)report->marked, "unjudged",
            (json_int_t)unjudged, "cost_usd", report->cost_usd);
    if (trouble || report->judged)
        log_trouble(&standing->trouble, "judge_trouble", trouble);
}

static void take_turn(struct judging *judging, struct standing_judge *standing)
{
    struct judge_scope scope = {.limit = judging->of_rules ? 0 : CALLS_PER_TURN,
                                .seen = standing->seen,
                                .on_progress = goes_on,
                                .context = judging->background};
    struct judge_report report = {0};
    struct error err;
    gint64 start = g_get_monotonic_time();

    if (start >= standing->full_look_due) {
        g_hash_table_remove_all(standing->seen);
        standing->full_look_due = start + FULL_LOOK_INTERVAL;
    }
    bool applied = judge_apply(standing->judge, judging->store, &scope, &report, &err);
    gint64 end = g_get_monotonic_time();
    bool is_stuck = !applied || (report.left && !report.judged && report.notices);

    log_turn(standing, &report, applied ? NULL : &err);
    /* Rules rest for as long as they worked, which leaves the processor to ingestion. */
    standing->due = end + (is_stuck            ? PAUSE_AFTER_TROUBLE
                           : judging->of_rules ? MAX(judging->config->interval, end - start)
                                               : judging->config->interval);
    judge_report_clear(&report);
}

static void judge_regularly(struct background *background, struct store *store, bool of_rules)
{
    g_autoptr(GPtrArray) judges = g_ptr_array_new_with_free_func(free_standing);
    struct judging judging = {background, store, .of_rules = of_rules, judges};
    gint64 next;

    do {
        if (background_take_config(background, &judging.config))
            take_judges(&judging);
        next = g_get_monotonic_time() + FULL_LOOK_INTERVAL;
        for (guint i = 0; i < judges->len && !background_is_stopping(background); i++) {
            struct standing_judge *standing = judges->pdata[i];
            if (standing->due <= g_get_monotonic_time())
                take_turn(&judging, standing);
            next = MIN(next, standing->due);
        }
    } while (background_wait(background, next, -1));
    server_config_unref(judging.config);
}

void judge_by_rules(struct background *background, struct store *store, struct server_stats *stats)
{
    (void)stats;
    judge_regularly(background, store, true);
}

void judge_by_models(struct background *background, struct store *store, struct server_stats *stats)
{
    (void)stats;
    judge_regularly(background, store, false);
}
