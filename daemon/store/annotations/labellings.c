#include "daemon/store/annotations/labellings.h"

#include "embedded.h"
#include "metrics/seed.h"

enum { RUN_KEY, JUDGE_PASSES, LEAD, SEED, LABELLERS };

bool labellings_load(struct labellings *labellings, PGconn *db, const char *benchmark,
                     const char *agent, struct error *err)
{
    g_autoptr(PGresult) found =
        db_query_binary(db, sql_annotations_labellings, DB_ARGS(benchmark, agent), NULL, err);

    if (!found || PQntuples(found) == 0)
        return found != NULL;
    labellings->rows = g_hash_table_new(g_str_hash, g_str_equal);
    for (int row = 0; row < PQntuples(found); row++)
        g_hash_table_insert(labellings->rows, PQgetvalue(found, row, RUN_KEY),
                            GINT_TO_POINTER(row + 1));
    labellings->found = g_steal_pointer(&found);
    return true;
}

void labellings_clear(struct labellings *labellings)
{
    g_clear_pointer(&labellings->found, PQclear);
    g_clear_pointer(&labellings->rows, g_hash_table_unref);
}

uint64_t labelling_key(struct run_origin origin)
{
    return XXH3_64bits(&origin.identity, sizeof origin.identity);
}

static enum label label_at(const PGresult *found, int row)
{
    int64_t lead = wire_integer(found, row, LEAD, 0);

    if (PQgetisnull(found, row, LEAD))
        return LABEL_NONE;
    return lead > 0 ? LABEL_PASS : lead < 0 ? LABEL_FAIL : LABEL_TIE;
}

void labellings_apply(struct labellings *labellings, struct run_origin origin,
                      struct credit_names *names, struct run *run)
{
    const PGresult *found = labellings->found;
    int row = GPOINTER_TO_INT(g_hash_table_lookup(labellings->rows, run_key_of(origin).text)) - 1;
    bool has_judge = row < 0 || !PQgetisnull(found, row, JUDGE_PASSES);

    run->labelling = has_judge && run->condition == CONDITION_BASELINE ? &labellings->latest : NULL;
    labellings->latest = (struct labelling){labelling_key(origin), run->success};
    if (row < 0 || !run->labelling)
        return;
    labellings->latest.judge_passes = wire_integer(found, row, JUDGE_PASSES, 0);
    labellings->latest.label = label_at(found, row);
    labellings->latest.seed = wire_integer(found, row, SEED, 0);

    struct wire_array people = wire_array(found, row, LABELLERS);
    for (size_t i = 0; i < people.count; i++)
        credit_names_add(names, CREDITED_LABELS, wire_next_int4(&people), run);
}
