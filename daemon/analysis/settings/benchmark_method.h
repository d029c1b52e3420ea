/* The sections [method] and [benchmark NAME], read into one benchmark's method. */
#ifndef ANALYSIS_SETTINGS_BENCHMARK_METHOD_H
#define ANALYSIS_SETTINGS_BENCHMARK_METHOD_H
#include "daemon/analysis/builds/window.h"
#include "daemon/analysis/figures/index.h"
#include "daemon/analysis/scope.h"

struct benchmark_method {
    struct method method;
    char **resources; /* NULL unless pinned */
    char **excluded_tasks, **always_compared;
    GArray *references;
    struct window window;
    double build_timeout; /* the seconds without a new run after which a build is complete */
    bool hidden;
};

/* Either section may be NULL. Fails with ERR_USAGE, naming the setting. */
struct benchmark_method *benchmark_method_new(const json_t *method, const json_t *benchmark,
                                              struct error *err);
void benchmark_method_free(struct benchmark_method *configured);

/* The sections that hold in a scope, given the stored one as JSON text, which may be empty. Each
 * returns a new reference. */
json_t *scope_method_section(const struct scope *scope, const char *stored);
json_t *scope_benchmark_section(const struct scope *scope, const char *benchmark,
                                const char *stored);

/* What a [method] section alone gives. It may be NULL. */
bool method_from_section(const json_t *section, struct method *out, struct error *err) MUST_CHECK;

/* What the settings say of a benchmark. It borrows from them and from the arena. `notes` are added
 * to its adjustments. */
struct benchmark benchmark_method_describe(const struct benchmark_method *configured,
                                           const char *name, const GPtrArray *notes,
                                           struct arena *arena);
#endif
