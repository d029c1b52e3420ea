/* A task's page shows nothing that a run of another task changes, such as a rank, so that a new run
 * rewrites one page. Only a statistical finding looks beyond its task. */
#include "daemon/publish/pages/task.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/publish/slug.h"
#include "daemon/publish/views/diagnosis.h"
#include "metrics/order.h"

struct agent_row {
    const struct result *result;
    const json_t *row, *strips;
    size_t passed, counted; /* at baseline */
};

static int best_first(const void *one, const void *other)
{
    const struct agent_row *a = one, *b = other;
    size_t a_rate = a->passed * MAX(b->counted, 1), b_rate = b->passed * MAX(a->counted, 1);

    return COMPARE(b_rate, a_rate) ?: strcmp(a->result->agent, b->result->agent);
}

/* Returns how many agents ran the task, and marks the conditions in which they did. */
static size_t find_agents(struct results results, json_t *const *rows, size_t task,
                          struct agent_row *agents, bool occurs[CONDITION_COUNT])
{
    size_t count = 0;

    for (size_t i = 0; i < results.count; i++) {
        const json_t *row = json_array_get(rows[i], task), *strips = json_object_get(row, "strips");
        const json_t *baseline = json_array_get(strips, CONDITION_BASELINE);
        for (int c = 0; c < CONDITION_COUNT; c++)
            occurs[c] |= json_is_object(json_array_get(strips, c));
        if (strips)
            agents[count++] = (struct agent_row){&results.items[i], row, strips,
                                                 json_count_at(baseline, "passed"),
                                                 json_count_at(baseline, "counted")};
    }
    qsort(agents, count, sizeof *agents, best_first);
    return count;
}

static json_t *agent_view(const struct agent_row *agent, const bool occurs[CONDITION_COUNT])
{
    json_t *strips = json_array();

    for (int c = 0; c < CONDITION_COUNT; c++) {
        if (occurs[c])
            json_array_append(strips, json_array_get(agent->strips, c));
    }
    return json_pack("{ss sb sI sI so sO*}", "agent", agent->result->agent, "simulated",
                     agent->result->simulated, "passed", (json_int_t)agent->passed, "counted",
                     (json_int_t)agent->counted, "strips", strips, "pair",
                     json_object_get(agent->row, "pair"));
}

static json_t *task_view(const struct benchmark_pages *pages, json_t *const *rows, size_t place)
{
    const struct benchmark *benchmark = pages->benchmark;
    const char *task = pages->diagnosis.paged_tasks[place];
    g_autofree struct agent_row *agents = g_new(struct agent_row, benchmark->results.count);
    bool occurs[CONDITION_COUNT] = {0}, simulated = false;
    size_t count = find_agents(benchmark->results, rows, place, agents, occurs);
    json_t *conditions = json_array(), *views = json_array();
    json_int_t passed = 0, counted = 0;

    for (int c = 0; c < CONDITION_COUNT; c++) {
        if (occurs[c])
            json_array_append_new(conditions, json_string(condition_names[c]));
    }
    for (const struct agent_row *agent = agents; agent < agents + count; agent++) {
        json_array_append_new(views, agent_view(agent, occurs));
        passed += (json_int_t)agent->passed;
        counted += (json_int_t)agent->counted;
        simulated |= agent->result->simulated;
    }
    return json_pack("{so ss s{ss so} sb sI sI sI so so so}", "title",
                     json_sprintf("Task %s of %s", task, benchmark->name), "task", task, "entry",
                     "name", benchmark->name, "adjustments", json_texts(benchmark->adjustments),
                     "simulated", simulated, "agents", (json_int_t)count, "passed", passed,
                     "counted", counted, "conditions", conditions, "rows", views, "findings",
                     task_findings_view(&pages->diagnosis, task));
}

/* One after another, since the rows of different tasks share values. */
bool pages_write_tasks(const struct renderer *renderer, const struct benchmark_pages *pages,
                       json_t *const *rows, struct error *err)
{
    for (size_t place = 0; pages->diagnosis.paged_tasks[place]; place++) {
        g_autofree char *slug = slug_of(pages->diagnosis.paged_tasks[place]);
        if (!render_page(renderer, "task.html", task_view(pages, rows, place), err,
                         "benchmarks/%s/tasks/%s.html", pages->slug, slug))
            return false;
    }
    return true;
}
