/* A query over several results, taken one result at a time. Call it inside a transaction. */
#ifndef STORE_EACH_RESULT_H
#define STORE_EACH_RESULT_H
#include "daemon/store/runs.h"

typedef bool result_visitor(PGconn *db, const struct run_query *query, void *context,
                            struct error *err);

/* Where the query's agent or benchmark is NULL, `visit` gets it with each one in turn. */
bool runs_each_result(PGconn *db, const struct run_query *query, result_visitor *visit,
                      void *context, struct error *err) MUST_CHECK;
#endif
