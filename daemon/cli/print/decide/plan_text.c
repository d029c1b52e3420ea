#include "daemon/analysis/number_text.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/decide/shared.h"
#include "daemon/cli/print/terminal.h"

/* A half-width or a difference, to two digits. */
static struct number_text reach_text(const struct plan_answer *answer, double reach)
{
    int decimals = isnormal(reach) ? CLAMP(1 - (int)floor(log10(reach)), 0, 8) : 2;
    struct number_text figure;

    g_snprintf(figure.text, sizeof figure.text, "%s%s",
               answer->request.goal == PLAN_DETECT ? "" : "±",
               number_fixed(reach, decimals, NUMBER_PLAIN).text);
    return figure;
}

static struct number_text repeats_text(double repeats)
{
    return number_fixed(repeats, repeats == floor(repeats) ? 0 : 1, NUMBER_PLAIN);
}

static struct number_text cost_text(double usd)
{
    struct number_text figure = {"unknown"};
    if (!isnan(usd))
        g_snprintf(figure.text, sizeof figure.text, "$%s",
                   number_fixed(usd, usd < 100 ? 2 : 0, NUMBER_PLAIN).text);
    return figure;
}

static struct number_text time_text(double seconds)
{
    bool in_hours = seconds >= 3600;
    struct number_text figure = {"unknown"};
    if (!isnan(seconds))
        g_snprintf(figure.text, sizeof figure.text, "%s %s",
                   number_fixed(seconds / (in_hours ? 3600 : 60), 1, NUMBER_PLAIN).text,
                   in_hours ? "h" : "min");
    return figure;
}

/* NULL when today's runs are enough, or the goal is out of reach. */
static const struct plan_option *advised_option(const struct plan *plan)
{
    const struct plan_option *option =
        plan->advice == PLAN_MORE_TASKS ? &plan->more_tasks : &plan->more_repeats;
    return plan->advice != PLAN_ENOUGH && option->possible ? option : NULL;
}

static void print_advice(const struct plan_request *request, const struct plan *plan)
{
    const struct plan_option *option = advised_option(plan);
    const char *metric = metric_catalog[request->metric].name;
    g_autofree char *goal =
        request->goal == PLAN_DETECT
            ? g_strdup_printf("detect a difference of %g in %s", request->target, metric)
            : g_strdup_printf("know %s to ±%g", metric, request->target);

    if (plan->advice == PLAN_ENOUGH)
        print_text(STYLE_GOOD, 0, "ENOUGH: today's runs are enough to %s.", goal);
    else if (!option)
        print_text(STYLE_BAD, 0, "OUT OF REACH: no practical number of runs is enough to %s.",
                   goal);
    else if (plan->advice == PLAN_MORE_TASKS)
        print_text(STYLE_WARNING, 0, "MORE TASKS: it takes about %zu tasks, not %zu, to %s.",
                   option->tasks, plan->tasks, goal);
    else
        print_text(STYLE_WARNING, 0, "MORE REPEATS: it takes about %s runs a task, not %s, to %s.",
                   repeats_text(option->repeats).text, repeats_text(plan->repeats).text, goal);
}

static void print_today(const struct plan_answer *answer)
{
    const struct plan *plan = &answer->plan;
    enum metric metric = answer->request.metric;
    int decimals = number_places(metric, answer->today.value);
    g_autofree char *today = g_strdup_printf(
        "Today, with %zu task%s at %s run%s each", plan->tasks, text_plural(plan->tasks),
        repeats_text(plan->repeats).text, text_plural(plan->repeats));

    if (answer->request.goal == PLAN_DETECT)
        print_text(STYLE_PLAIN, 0,
                   "%s, relix compare detects a true difference of %s or more %.0f%% of the time.",
                   today, reach_text(answer, plan->now).text, 100 * PLAN_POWER);
    else
        print_text(STYLE_PLAIN, 0, "%s, %s is %s, to about %s (95%% interval %s).", today,
                   metric_catalog[metric].name,
                   number_fixed(answer->today.value, decimals, NUMBER_PLAIN).text,
                   reach_text(answer, plan->now).text,
                   number_interval(&answer->today, decimals, NUMBER_PLAIN).text);
}

static void print_variance(const struct plan_answer *answer)
{
    const struct plan *plan = &answer->plan;
    double between = plan->between, within = plan->within / plan->repeats;

    if (between == 0 && within > 0)
        print_text(STYLE_PLAIN, 0,
                   "So far the tasks differ no more than luck explains, so a repeat helps as much "
                   "as a new task. More runs may show otherwise.");
    else if (between > 0)
        print_text(STYLE_PLAIN, 0,
                   "Of the variance, %.0f%% lies between tasks and %.0f%% between runs of one "
                   "task. Repeats shrink only the second part: unlimited repeats would give no "
                   "better than %s.",
                   100 * between / (between + within), 100 * within / (between + within),
                   reach_text(answer, plan->floor).text);
    else if (isnan(between))
        print_text(STYLE_PLAIN, 0,
                   "What more repeats would gain is not worked out: that takes two runs of a task, "
                   "and a metric that is a mean over runs, such as accuracy.");
}

static void add_option(struct table *table, const char *label, const struct plan_option *option)
{
    if (!option->possible)
        return;
    table_add(table, "%s", label);
    table_add(table, "%zu", option->tasks);
    table_add(table, "%s", repeats_text(option->repeats).text);
    table_add(table, "%zu", option->new_runs);
    table_add(table, "%s", cost_text(option->cost_usd).text);
    table_add(table, "%s", time_text(option->seconds).text);
}

static void print_options(const struct plan_answer *answer)
{
    static const char *const headings[] = {
        "Way", ">Tasks", ">Runs a task", ">New runs", ">Cost", ">Run time", NULL};
    if (!advised_option(&answer->plan))
        return;

    struct table *table = table_new(headings);
    add_option(table, "More tasks", &answer->plan.more_tasks);
    add_option(table, "More repeats", &answer->plan.more_repeats);
    putchar('\n');
    table_print(table, 0);
    if (answer->request.goal == PLAN_DETECT)
        print_text(STYLE_PLAIN, 0, "New runs are for each agent; cost and time are for both.");
}

void plan_print_text(const struct plan_answer *answer)
{
    print_advice(&answer->request, &answer->plan);
    putchar('\n');
    print_text(STYLE_PLAIN, 0, "On %s:", answer->input->benchmark);
    print_subjects(answer->input);
    putchar('\n');
    print_today(answer);
    print_variance(answer);
    print_options(answer);
    print_notes(answer->notes);
}
