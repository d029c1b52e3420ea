/* The shared sections of the config file ([method], [benchmark NAME], [agent NAME]), turned into
 * one benchmark's method. */
#ifndef ANALYSIS_BENCHMARK_METHOD_H
#define ANALYSIS_BENCHMARK_METHOD_H
#include "daemon/store/db.h"
#include "metrics/method.h"

struct rules {
    struct method method;
    char **resources; /* NULL unless pinned, until the field fills it in */
    char **excluded_tasks;
    GArray *references;
    bool hidden, resources_pinned;
};

/* Either section may be NULL. Fails with ERR_USAGE, naming the setting. */
struct rules *rules_new(const json_t *method, const json_t *benchmark, struct error *err);
void rules_free(struct rules *rules);

/* The `method` of index.json, and a benchmark's description as in benchmark_samples.h. New
 * references. */
json_t *rules_describe_method(const struct method *method);
json_t *rules_describe_benchmark(const struct rules *rules, const char *name);

/* Checks what config_load() cannot: weights, task references, aliases that contradict. */
bool rules_check(const json_t *config, struct error *err) MUST_CHECK;

/* If the config has any shared section, checks them and makes them the database's, in place of all
 * that it held. The next refresh recomputes what they affect. */
bool rules_store(PGconn *db, const json_t *config, struct error *err) MUST_CHECK;
#endif
