#include "daemon/publish/pages/pages.h"

#include "daemon/publish/charts/agents.h"
#include "daemon/publish/data/documents.h"
#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/contest.h"
#include "daemon/publish/views/events.h"
#include "daemon/publish/views/figure.h"
#include "daemon/publish/views/leaderboard.h"
#include "daemon/publish/views/overall.h"

enum { MOST_ROWS = 12, MOST_CONTESTS = 6, MANY_BENCHMARKS = 100 };

/* The page names every benchmark. With many of them, it has less room for all else. */
struct room {
    size_t benchmark_rows, agent_names;
};

static struct room room_for(size_t benchmarks)
{
    return benchmarks <= MANY_BENCHMARKS ? (struct room){benchmarks, 300} : (struct room){40, 50};
}

struct listed {
    const struct benchmark *benchmark;
    bool has_contest, has_enough_tasks;
    size_t runs;
};

static int by_substance(const void *one, const void *other)
{
    const struct listed *a = one, *b = other;
    return b->has_contest - a->has_contest ?: b->has_enough_tasks - a->has_enough_tasks
           ?: (a->runs < b->runs) - (a->runs > b->runs) ?: g_strcmp0(a->benchmark->name, b->benchmark->name);
}

/* The most substantial first. The caller frees the list. */
static struct listed *list_benchmarks(const struct index *index)
{
    struct listed *list = g_new(struct listed, index->benchmark_count + 1);

    for (size_t b = 0; b < index->benchmark_count; b++) {
        const struct benchmark *benchmark = &index->benchmarks[b];
        list[b] = (struct listed){benchmark, results_have_contest(benchmark->results),
                                  benchmark->tasks >= index->method.rank_min_tasks};
        for (size_t i = 0; i < benchmark->results.count; i++)
            list[b].runs += benchmark->results.items[i].runs.total;
    }
    qsort(list, index->benchmark_count, sizeof *list, by_substance);
    return list;
}

static json_t *board_view(const struct benchmark *benchmark)
{
    struct results results = benchmark->results;
    return json_pack(
        "{so sb so so*}", "entry", benchmark_caption(benchmark), "simulated",
        results_count_simulated(results) > 0, "board", leaderboard_of(results, MOST_ROWS), "charts",
        results.count <= MOST_ROWS ? charts_of_agents(results, &benchmark->trend.fit) : NULL);
}

/* The figures are those of its first agent, if that has a place or is alone. */
static json_t *summary_of(const struct listed *listed)
{
    const struct benchmark *benchmark = listed->benchmark;
    const struct result *first = benchmark->results.items;
    bool has_first =
        benchmark->results.count == 1 || (benchmark->results.count && result_place(first)->value);
    return json_pack(
        "{so sI sI sI so* so* so* so*}", "entry", benchmark_caption(benchmark), "agents",
        (json_int_t)benchmark->agents, "tasks", (json_int_t)benchmark->tasks, "runs",
        (json_int_t)listed->runs, "contest", contest_of(benchmark->results), "first",
        has_first ? result_caption(first) : NULL, "reliability",
        has_first && result_is_ranked(first) ? figure_in(first->metrics, METRIC_RELIABILITY) : NULL,
        "accuracy", has_first ? figure_in(first->metrics, METRIC_ACCURACY) : NULL);
}

/* Whether the first of two or more is the only one with a contest, or else with enough tasks. */
static bool stands_out(const struct listed *list)
{
    return list[0].has_contest ? !list[1].has_contest
                               : list[0].has_enough_tasks && !list[1].has_enough_tasks;
}

static void add_benchmarks(json_t *view, const struct index *index, bool has_overall)
{
    g_autofree struct listed *list = list_benchmarks(index);
    size_t count = index->benchmark_count, runs = 0;
    bool leads_alone = !has_overall && count > 0 && (count == 1 || stands_out(list));

    if (leads_alone)
        json_object_set_new(view, "main", board_view(list->benchmark));
    for (size_t b = 0; b < count && count > 1; b++) {
        if (b >= room_for(count).benchmark_rows) {
            json_array_append_new(json_array_at(view, "other_benchmarks"),
                                  json_string(list[b].benchmark->name));
            continue;
        }
        json_t *summary = summary_of(&list[b]);
        json_array_append_new(json_array_at(view, "benchmarks"), summary);
        if (b < MOST_CONTESTS && list[b].has_contest && !leads_alone) {
            json_object_set_new(summary, "places",
                                contest_first_places(list[b].benchmark->results));
            json_array_append(json_array_at(view, "contests"), summary);
        }
    }
    for (size_t b = 0; b < count; b++)
        runs += list[b].runs;
    json_object_set_new(view, "runs", json_integer((json_int_t)runs));
}

static json_t *agent_names(const GPtrArray *agents, size_t most)
{
    json_t *names = json_array();
    for (size_t i = 0; i < MIN(agents->len, most); i++) {
        const GPtrArray *own = agents->pdata[i];
        json_array_append_new(names, json_string(((const struct result *)own->pdata[0])->agent));
    }
    return names;
}

static json_t *front_view(const struct index *index, const GPtrArray *agents, struct events events)
{
    json_t *overall = overall_view(&index->overall, MOST_ROWS);
    size_t named = room_for(index->benchmark_count).agent_names;
    json_t *view = json_pack(
        "{ss sI sb sI sI so sb so* so so*}", "generated_at", index->generated_at, "snapshot",
        (json_int_t)index->snapshot, "simulated", index_has_simulated(index), "benchmark_count",
        (json_int_t)index->benchmark_count, "agent_count", (json_int_t)agents->len, "agents",
        agent_names(agents, named), "has_more_agents", agents->len > named, "overall", overall,
        "events", events_view(index, events), "untimed", describe_untimed_benchmarks(index));
    add_benchmarks(view, index, overall != NULL);
    return view;
}

static bool write_overall(const struct renderer *renderer, struct error *err)
{
    json_t *view = overall_view(&renderer->index->overall, SIZE_MAX);
    if (!view)
        return true;
    json_object_set_new(view, "title", json_string("Overall"));
    return render_page(renderer, "overall.html", view, err, "overall.html");
}

bool pages_write_front(const struct renderer *renderer, struct events events, struct error *err)
{
    const struct index *index = renderer->index;
    g_autoptr(GPtrArray) agents = results_by_agent(index);
    json_t *data = json_pack("{ss so sb}", "title", "Data", "benchmarks", benchmark_captions(index),
                             "simulated", index_has_simulated(index));

    return render_page(renderer, "data.html", data, err, "data.html") &&
           pages_write_method(renderer, err) && pages_write_agents(renderer, agents, err) &&
           write_overall(renderer, err) &&
           render_page(renderer, "front.html", front_view(index, agents, events), err,
                       "index.html");
}
