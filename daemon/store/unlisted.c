#include "daemon/store/unlisted.h"

#include "daemon/store/wire.h"
#include "embedded.h"

struct listing {
    struct run failure; /* all but its task */
    struct run_origin origin;
};

static const char *kept(struct listings *listings, const char *text)
{
    return text ? g_string_chunk_insert_const(listings->text, text) : NULL;
}

void listings_add(struct listings *listings, const struct run *run, struct run_origin origin)
{
    if (!listings->met)
        *listings = (struct listings){g_array_new(FALSE, FALSE, sizeof(struct listing)),
                                      g_string_chunk_new(256)};
    struct listing added = {
        {.batch = kept(listings, run->batch),
         .trial = run->trial,
         .condition = run->condition,
         .variant = kept(listings, run->variant),
         .score = NAN,
         .confidence = NAN,
         .finished_at = run->finished_at,
         .task_count = run->task_count},
        {.source_id = origin.source_id,
         .result_id = origin.result_id,
         .build = kept(listings, origin.build)},
    };
    for (guint i = 0; i < listings->met->len; i++) {
        struct run *known = &g_array_index(listings->met, struct listing, i).failure;
        if (known->batch == added.failure.batch && known->trial == run->trial &&
            known->condition == run->condition && known->variant == added.failure.variant) {
            known->finished_at = MAX(known->finished_at, run->finished_at);
            known->task_count = MAX(known->task_count, run->task_count);
            return;
        }
    }
    g_array_append_val(listings->met, added);
}

static bool visit_listing(const struct listing *listing, PGconn *db, const struct run_query *query,
                          run_visitor *visit, void *context, struct error *err)
{
    struct run run = listing->failure;
    g_autoptr(PGresult) tasks =
        db_query_binary(db, sql_store_unlisted_tasks,
                        DB_ARGS(query->benchmark, query->agent, DB_INTEGER(run.task_count),
                                run.batch, run.trial == RUN_NO_TRIAL ? NULL : DB_INTEGER(run.trial),
                                condition_names[run.condition], run.variant),
                        NULL, err);

    run.agent = query->agent;
    run.benchmark = query->benchmark;
    for (int row = 0; tasks && row < PQntuples(tasks); row++) {
        run.task = wire_text(tasks, row, 0);
        run.group = wire_text(tasks, row, 1);
        if (!query->tasks || json_array_has_text(query->tasks, run.task))
            visit(&run, listing->origin, context);
    }
    return tasks != NULL;
}

bool listings_visit_unlisted(const struct listings *listings, PGconn *db,
                             const struct run_query *query, run_visitor *visit, void *context,
                             struct error *err)
{
    for (guint i = 0; listings->met && i < listings->met->len; i++) {
        if (!visit_listing(&g_array_index(listings->met, struct listing, i), db, query, visit,
                           context, err))
            return false;
    }
    return true;
}

void listings_clear(struct listings *listings)
{
    g_clear_pointer(&listings->met, g_array_unref);
    g_clear_pointer(&listings->text, g_string_chunk_free);
}
