#include "daemon/analysis/benchmark_samples.h"

#include <string.h>

#include "daemon/analysis/benchmark_method.h"
#include "daemon/analysis/reduce.h"
#include "daemon/store/wire.h"
#include "embedded.h"

enum { SETTINGS, KEY, AGENT, DETAILS, DIGEST, EVIDENCE, BYTES };

static json_t *json_cell(const PGresult *rows, int row, int column)
{
    return json_loads(PQgetvalue(rows, row, column), 0, NULL);
}

static bool read_stored(const PGresult *rows, int row, struct reduction *out)
{
    if (PQgetisnull(rows, row, BYTES))
        return false;
    out->sample =
        sample_decode(PQgetvalue(rows, row, BYTES), (size_t)PQgetlength(rows, row, BYTES));
    if (!out->sample)
        return false;
    out->runs = 1;
    out->digest = g_strdup(wire_text(rows, row, DIGEST));
    out->evidence = g_strdup(wire_text(rows, row, EVIDENCE));
    return true;
}

static bool add_agent(struct field *field, PGconn *db, const PGresult *rows, int row,
                      const struct run_filter *filter, struct error *err)
{
    struct run_query query = {field->benchmark, wire_text(rows, row, AGENT), *filter};
    struct reduction reduction = {0};
    bool loaded = read_stored(rows, row, &reduction) || reduce(db, &query, &reduction, err);

    if (loaded && reduction.runs > 0) {
        field->samples[field->count] = g_steal_pointer(&reduction.sample);
        field->agents[field->count++] = (struct field_agent){
            g_strdup(query.agent), json_cell(rows, row, DETAILS),
            g_steal_pointer(&reduction.digest), g_steal_pointer(&reduction.evidence)};
    }
    reduction_clear(&reduction);
    return loaded;
}

/* The two ways in which one agent's runs bear on another's figures. */
static void take_context(struct field *field)
{
    struct rules *rules = field->rules;
    g_autofree const char *const **recorded = g_new0(const char *const *, field->count + 1);

    for (size_t a = 0; a < field->count; a++) {
        recorded[a] = sample_resources(field->samples[a]);
        for (size_t i = 0; i < rules->references->len; i++) {
            struct task_reference *r = &g_array_index(rules->references, struct task_reference, i);
            r->worst = sample_worst_score(field->samples[a], r->task, r->optimum, r->worst);
        }
    }
    if (!rules->resources_pinned)
        rules->resources = method_shared_resources(recorded, field->count);
    rules->method.resources = (const char *const *)rules->resources;
}

static bool take_rules(struct field *field, const struct scope *scope, struct error *err)
{
    json_auto_t *method = json_object();
    json_object_update(method, json_object_get(field->settings, "method"));
    json_object_update(method, (json_t *)scope->method);
    field->rules = rules_new(method, json_object_get(field->settings, "benchmark"), err);
    if (!field->rules)
        return false;
    take_context(field);
    field->method = field->rules->method;
    field->bootstrap = bootstrap_new(field->benchmark, &field->method);
    field->description = rules_describe_benchmark(field->rules, field->benchmark);
    return true;
}

static bool describe_filter(struct field *field, PGconn *db, const struct run_filter *filter,
                            struct error *err)
{
    json_t *notes = json_object_get(field->description, "adjustments");
    int64_t untimed = 0;

    if (filter->batch)
        json_array_append_new(notes, json_sprintf("Only runs of the batch %s.", filter->batch));
    if (filter->since)
        json_array_append_new(notes, json_sprintf("Only runs finished since %s.", filter->since));
    if (filter->until)
        json_array_append_new(notes, json_sprintf("Only runs finished before %s.", filter->until));
    if ((filter->since || filter->until) &&
        !runs_count_untimed(db, field->benchmark, filter, &untimed, err))
        return false;
    if (untimed)
        json_array_append_new(notes, json_sprintf("Runs left out for having no finished_at: %lld.",
                                                  (long long)untimed));
    return true;
}

static bool fill(struct field *field, PGconn *db, const struct scope *scope, struct error *err)
{
    const char *filtered = run_filter_is_set(&scope->filter) ? "true" : "false";
    g_autoptr(PGresult) rows = db_query_binary(db, sql_analysis_load_samples,
                                               DB_ARGS(field->benchmark, filtered), NULL, err);
    if (!rows)
        return false;
    field->settings = json_cell(rows, 0, SETTINGS);
    field->key = g_strdup(wire_text(rows, 0, KEY));
    field->agents = g_new(struct field_agent, PQntuples(rows));
    field->samples = g_new(const struct sample *, PQntuples(rows));
    for (int row = 0; row < PQntuples(rows) && !PQgetisnull(rows, row, AGENT); row++) {
        if (!add_agent(field, db, rows, row, &scope->filter, err))
            return false;
    }
    return take_rules(field, scope, err) && describe_filter(field, db, &scope->filter, err);
}

struct field *field_load(PGconn *db, const char *benchmark, const struct scope *scope,
                         struct error *err)
{
    struct field *field = g_new0(struct field, 1);
    field->benchmark = g_strdup(benchmark);
    if (!fill(field, db, scope, err))
        g_clear_pointer(&field, field_free);
    return field;
}

void field_free(struct field *field)
{
    if (!field)
        return;
    for (size_t i = 0; i < field->count; i++) {
        g_free(field->agents[i].name);
        json_decref(field->agents[i].details);
        g_free(field->agents[i].digest);
        g_free(field->agents[i].evidence);
        sample_free((struct sample *)field->samples[i]);
    }
    g_clear_pointer(&field->bootstrap, bootstrap_free);
    rules_free(field->rules);
    json_decref(field->description);
    json_decref(field->settings);
    g_free(field->samples);
    g_free(field->agents);
    g_free(field->key);
    g_free(field->benchmark);
    g_free(field);
}

bool field_find(const struct field *field, const char *agent, size_t *place)
{
    for (*place = 0; *place < field->count; ++*place) {
        if (strcmp(field->agents[*place].name, agent) == 0)
            return true;
    }
    return false;
}
