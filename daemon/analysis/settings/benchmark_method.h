/* The shared sections of the config file ([method], [benchmark NAME], [agent NAME]), turned into
 * one benchmark's method. */
#ifndef ANALYSIS_SETTINGS_BENCHMARK_METHOD_H
#define ANALYSIS_SETTINGS_BENCHMARK_METHOD_H
#include "daemon/store/db.h"
#include "metrics/method.h"

struct benchmark_method {
    struct method method;
    char **resources; /* NULL unless pinned, until the benchmark's samples fills it in */
    char **excluded_tasks;
    GArray *references;
    bool hidden, resources_pinned;
};

/* Either section may be NULL. Fails with ERR_USAGE, naming the setting. */
struct benchmark_method *benchmark_method_new(const json_t *method, const json_t *benchmark,
                                              struct error *err);
void benchmark_method_free(struct benchmark_method *configured);

/* The `method` of index.json, and a benchmark's description as in benchmark_samples.h. New
 * references. */
json_t *describe_method(const struct method *method);
json_t *benchmark_method_describe(const struct benchmark_method *configured, const char *name);

/* Checks what config_load() cannot: weights, task references, aliases that contradict. */
bool shared_settings_check(const json_t *config, struct error *err) MUST_CHECK;

/* If the config has any shared section, checks them and makes them the database's, in place of all
 * that it held. The next refresh recomputes what they affect. */
bool shared_settings_store(PGconn *db, const json_t *config, struct error *err) MUST_CHECK;
#endif
