#include "daemon/analysis/builds/event_text.h"
#include "daemon/analysis/number_text.h"
#include "daemon/base/text.h"
#include "daemon/base/texts.h"
#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/publish/data/describe_builds.h"

static struct builds latest_of(struct builds builds, size_t limit)
{
    size_t count = MIN(builds.count, limit);
    return (struct builds){builds.items + builds.count - count, count};
}

static void add_figure(struct table *table, const struct estimate *figure, const char *mark)
{
    if (figure->unmeasured)
        table_add(table, "-");
    else
        table_add(table, "%s (%s-%s)%s", number_fixed(figure->value, 3, NUMBER_PLAIN).text,
                  number_fixed(figure->low, 2, NUMBER_PLAIN).text,
                  number_fixed(figure->high, 2, NUMBER_PLAIN).text, mark);
}

static const char *mark_of(const struct build *build)
{
    if (build->change.verdict != VERDICT_INCONCLUSIVE)
        return verdict_names[build->change.verdict];
    if (build->progress != BUILD_COMPLETE)
        return "open";
    return build->change.compared_builds > 0 ? "" : "-";
}

static void print_table(struct builds builds)
{
    static const char *const headings[] = {"Build",        ">Ended", ">Runs", ">Accuracy",
                                           ">Reliability", "Change", NULL};
    struct table *table = table_new(headings);

    for (const struct build *build = builds.items; build < builds.items + builds.count; build++) {
        table_add(table, "%s", build->name);
        table_add(table, "%.10s", build->ended_at);
        table_add(table, "%zu", build->runs);
        add_figure(table, &build->metrics[METRIC_ACCURACY], "");
        if (build->unranked)
            table_add(table, "no rank");
        else
            add_figure(table, &build->metrics[METRIC_RELIABILITY], build->partial ? "*" : "");
        table_add(table, "%s", mark_of(build));
    }
    putchar('\n');
    table_print(table, 0);
}

static void print_legend(struct builds builds)
{
    const struct build *last = &builds.items[builds.count - 1], *unranked = NULL;
    bool any_partial = false, any_alone = false;
    g_autoptr(GString) text = g_string_new("The 95% intervals are in brackets.");

    for (const struct build *build = builds.items; build <= last; build++) {
        any_partial |= build->partial && !build->unranked;
        any_alone |= g_str_equal(mark_of(build), "-");
        unranked = build->unranked ? build : unranked;
    }
    if (any_partial)
        g_string_append(text, " A * marks a partial index.");
    if (any_alone)
        g_string_append(
            text,
            " A - under Change marks a build that shares under 10 tasks with those before it.");
    if (unranked)
        g_string_append_printf(text, " %s has no rank: %s.", unranked->name, unranked->unranked);
    if (last->progress != BUILD_COMPLETE)
        g_string_append_printf(text, " %s is still open, as it has fewer graded runs than usual.",
                               last->name);
    putchar('\n');
    print_text(STYLE_PLAIN, 0, "%s", text->str);
}

static void print_moved_tasks(const struct build_change *change)
{
    static const char *const headings[] = {"Task that moved", "Metric", ">Before", ">After", NULL};
    if (change->task_count == 0)
        return;

    struct table *table = table_new(headings);
    for (const struct task_change *task = change->tasks; task < change->tasks + change->task_count;
         task++) {
        int places = number_places(task->metric, fmax(task->before, task->after));
        table_add(table, "%s", task->task);
        table_add(table, "%s", metric_catalog[task->metric].name);
        table_add(table, "%s", number_fixed(task->before, places, NUMBER_PLAIN).text);
        table_add(table, "%s", number_fixed(task->after, places, NUMBER_PLAIN).text);
    }
    putchar('\n');
    table_print(table, 2);
}

static void print_change(const struct build *build)
{
    const struct build_change *change = &build->change;
    g_autoptr(Arena) arena = arena_new();

    print_heading("%s is %s than the %zu build%s before it", build->name,
                  verdict_names[change->verdict], change->compared_builds,
                  text_plural(change->compared_builds));
    for (size_t i = 0; i < change->move_count; i++)
        print_bullet(metric_move_text(&change->moves[i], arena));
    print_moved_tasks(change);
}

static void print_critical(struct builds builds)
{
    g_autoptr(GString) list = g_string_new(NULL);

    for (const struct build *build = builds.items; build < builds.items + builds.count; build++) {
        if (build->change.critical_runs > 0)
            g_string_append_printf(list, "%s%zu in %s", list->len ? ", " : "",
                                   build->change.critical_runs, build->name);
    }
    if (list->len == 0)
        return;
    putchar('\n');
    print_text(STYLE_BAD, 0, "Runs with a critical violation: %s.", list->str);
}

void history_print_text(const struct history_answer *answer, size_t limit)
{
    struct builds shown = latest_of(answer->builds, limit);
    size_t all = answer->builds.count;

    print_text(STYLE_BOLD, 0, "%s%s on %s: %zu build%s", answer->agent,
               answer->simulated ? " (simulated)" : "", answer->benchmark, all, text_plural(all));
    for (size_t i = 0; i < texts_count(answer->adjustments); i++)
        print_text(STYLE_WARNING, 2, "%s", answer->adjustments[i]);
    if (shown.count < all)
        print_text(STYLE_PLAIN, 2, "These are the latest %zu; --limit %zu shows all.", shown.count,
                   all);
    if (shown.count == 0)
        return;
    print_table(shown);
    print_legend(shown);
    print_critical(shown);
    for (size_t i = 0; i < shown.count; i++) {
        if (shown.items[i].change.verdict != VERDICT_INCONCLUSIVE)
            print_change(&shown.items[i]);
    }
}

void history_print_json(const struct history_answer *answer, size_t limit)
{
    json_auto_t *document =
        json_pack("{ss ss sb so so}", "agent", answer->agent, "benchmark", answer->benchmark,
                  "simulated", answer->simulated, "adjustments", json_texts(answer->adjustments),
                  "builds", describe_builds(latest_of(answer->builds, limit)));
    print_json(document);
}
