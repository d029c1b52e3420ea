#include "daemon/store/each_result.h"

bool runs_each_result(PGconn *db, const struct run_query *query, result_visitor *visit,
                      void *context, struct error *err)
{
    json_auto_t *results = runs_results(db, query->benchmark, err);
    struct run_query one = *query;

    for (size_t i = 0; i < json_array_size(results); i++) {
        one.agent = json_text_at(json_array_get(results, i), "agent");
        one.benchmark = json_text_at(json_array_get(results, i), "benchmark");
        if ((!query->agent || g_str_equal(query->agent, one.agent)) &&
            !visit(db, &one, context, err))
            return false;
    }
    return results != NULL;
}
