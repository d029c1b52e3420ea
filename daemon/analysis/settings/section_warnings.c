#include "daemon/analysis/settings/section_warnings.h"

#include <string.h>

#include "daemon/base/text.h"
#include "embedded.h"

static bool is_version_of(const char *benchmark, const char *name)
{
    return g_str_has_prefix(benchmark, name) && benchmark[strlen(name)] == '@';
}

static char *suggest(const char *name, const GPtrArray *benchmarks)
{
    for (size_t i = 0; i < benchmarks->len; i++) {
        if (g_ascii_strcasecmp(name, benchmarks->pdata[i]) == 0)
            return g_strdup_printf("; did you mean '%s'?", (char *)benchmarks->pdata[i]);
    }
    return text_suggestion_among(name, benchmarks);
}

static void check_section(const json_t *sections, const char *name, const GPtrArray *benchmarks,
                          GPtrArray *warnings)
{
    bool hides = json_true_at(json_object_get(sections, name), "hidden"), is_near = false;

    for (size_t i = 0; i < benchmarks->len; i++) {
        const char *benchmark = benchmarks->pdata[i];
        bool misses = is_version_of(benchmark, name) && !json_object_get(sections, benchmark);
        is_near |= misses || strcmp(benchmark, name) == 0;
        if (misses)
            g_ptr_array_add(warnings,
                            g_strdup_printf("[benchmark %s] does not apply to '%s'%s; give that a "
                                            "section of its own, or make it an alias",
                                            name, benchmark, hides ? ", which stays public" : ""));
    }
    if (is_near)
        return;
    g_autofree char *hint = suggest(name, benchmarks);
    g_ptr_array_add(warnings,
                    g_strdup_printf("[benchmark %s] matches no stored benchmark%s%s", name,
                                    hides ? ", so it hides nothing yet" : "", hint));
}

GPtrArray *section_warnings(PGconn *db, const json_t *config, struct error *err)
{
    json_t *sections = json_object_get(config, "benchmark"), *section;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    const char *name;

    if (!sections)
        return g_steal_pointer(&warnings);
    g_autoptr(PGresult) rows = db_query(db, sql_analysis_list_benchmarks, DB_NO_ARGS, err);
    if (!rows)
        return NULL;

    g_autoptr(GPtrArray) benchmarks = g_ptr_array_new();
    for (int row = 0; row < PQntuples(rows); row++)
        g_ptr_array_add(benchmarks, PQgetvalue(rows, row, 0));
    json_object_foreach (sections, name, section) {
        if (benchmarks->len > 0)
            check_section(sections, name, benchmarks, warnings);
    }
    return g_steal_pointer(&warnings);
}
