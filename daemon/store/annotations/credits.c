#include "daemon/store/annotations/credits.h"

#include "embedded.h"

enum { ID, NAME, METHOD };

bool credit_names_load(struct credit_names *names, PGconn *db, const char *benchmark,
                       const char *agent, struct error *err)
{
    g_autoptr(PGresult) annotators =
        db_query_binary(db, sql_annotations_annotators, DB_ARGS(benchmark, agent), NULL, err);

    if (!annotators || PQntuples(annotators) == 0)
        return annotators != NULL;
    names->rows = g_hash_table_new(NULL, NULL);
    names->credits = g_array_new(FALSE, FALSE, sizeof(struct credit));
    for (int row = 0; row < PQntuples(annotators); row++)
        g_hash_table_insert(names->rows, GINT_TO_POINTER(wire_integer(annotators, row, ID, 0)),
                            GINT_TO_POINTER(row + 1));
    names->annotators = g_steal_pointer(&annotators);
    return true;
}

void credit_names_clear(struct credit_names *names)
{
    g_clear_pointer(&names->annotators, PQclear);
    g_clear_pointer(&names->rows, g_hash_table_unref);
    g_clear_pointer(&names->credits, g_array_unref);
}

void credit_names_add(struct credit_names *names, enum credited_field field, int32_t annotator,
                      struct run *run)
{
    int row = GPOINTER_TO_INT(g_hash_table_lookup(names->rows, GINT_TO_POINTER(annotator))) - 1;
    /* One that came after the names were read has made the result stale again. */
    struct credit credit = {field, annotator ? "an annotator" : ANNOTATOR_LOG};

    if (row >= 0) {
        credit.annotator = wire_text(names->annotators, row, NAME);
        credit.method = wire_text(names->annotators, row, METHOD);
    }
    g_array_append_val(names->credits, credit);
    run->credits = (const void *)names->credits->data;
    run->credit_count = names->credits->len;
}

void credit_names_decode(struct credit_names *names, struct wire_array pairs, struct run *run)
{
    g_array_set_size(names->credits, 0);
    run->credit_count = 0;
    for (size_t i = 0; i < pairs.count / 2; i++) {
        enum credited_field field = wire_next_int4(&pairs);
        credit_names_add(names, field, wire_next_int4(&pairs), run);
    }
}
