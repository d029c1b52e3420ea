#include "daemon/analysis/builds/event_text.h"

#include "daemon/analysis/number_text.h"
#include "daemon/base/text.h"
#include "daemon/base/texts.h"

static int places_of(const struct metric_move *move)
{
    return number_places(move->metric, fmax(move->before, move->after));
}

static const char *verb_of(const struct metric_move *move)
{
    bool rose =
        (move->verdict == VERDICT_BETTER) == (metric_catalog[move->metric].better == BETTER_HIGHER);
    if (move->gradual)
        return rose ? "drifted up" : "drifted down";
    return rose ? "rose" : "fell";
}

const char *metric_move_text(const struct metric_move *move, struct arena *arena)
{
    const struct estimate change = {.low = move->low, .high = move->high};
    int places = places_of(move);
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%s %s from %s to %s", metric_catalog[move->metric].name, verb_of(move),
                    number_fixed(move->before, places, NUMBER_PLAIN).text,
                    number_fixed(move->after, places, NUMBER_PLAIN).text);
    if (!isnan(move->low))
        g_string_append_printf(text, " (%s, 95%% interval %s)",
                               number_fixed(move->after - move->before, places, NUMBER_SIGNED).text,
                               number_interval(&change, places, NUMBER_SIGNED).text);
    g_string_append_printf(text, " on %zu task%s", move->tasks, text_plural(move->tasks));
    return arena_text(arena, text->str);
}

static const char *figure_text(const struct result *result, enum metric metric, struct arena *arena)
{
    const struct estimate *figure = &result->metrics[metric];
    int places = number_places(metric, figure->value);

    if (figure->unmeasured)
        return arena_printf(arena, "Its %s is not measured.", metric_catalog[metric].name);
    return arena_printf(arena, "Its %s is %s (95%% interval %s%s) on %zu task%s.",
                        metric_catalog[metric].name,
                        number_fixed(figure->value, places, NUMBER_PLAIN).text,
                        number_interval(figure, places, NUMBER_PLAIN).text,
                        metric == METRIC_RELIABILITY && result->partial ? "; partial index" : "",
                        figure->tasks, text_plural(figure->tasks));
}

static void add_sentence(struct event *event, const char *sentence, struct arena *arena)
{
    event->summary =
        event->summary ? arena_printf(arena, "%s %s", event->summary, sentence) : sentence;
}

void event_word_new(struct event *event, const struct result *result, struct arena *arena)
{
    event->title = arena_printf(arena, "New on %s: %s", event->benchmark, event->agent);
    event->summary =
        figure_text(result, result_is_ranked(result) ? METRIC_RELIABILITY : METRIC_ACCURACY, arena);
}

/* `first` may be NULL. */
static const char *title_of_moves(const struct event *event, const char *first, struct arena *arena)
{
    g_autoptr(GString) list = g_string_new(first);

    for (size_t i = 0; i < event->move_count; i++) {
        const struct metric_move *move = &event->moves[i];
        g_string_append_printf(list, "%s%s %s to %s", list->len ? ", " : "",
                               metric_catalog[move->metric].name, verb_of(move),
                               number_fixed(move->after, places_of(move), NUMBER_PLAIN).text);
    }
    return arena_printf(arena, "%s on %s: %s", event->agent, event->benchmark, list->str);
}

static void add_moved_tasks(struct event *event, const struct build_change *change,
                            struct arena *arena)
{
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();

    for (size_t i = 0; i < change->task_count; i++) {
        if (!g_ptr_array_find_with_equal_func(tasks, change->tasks[i].task, g_str_equal, NULL))
            g_ptr_array_add(tasks, (char *)change->tasks[i].task);
    }
    g_autofree char *list = texts_join(arena_texts(arena, tasks), ", ");
    if (*list)
        add_sentence(event, arena_printf(arena, "The tasks that moved most: %s.", list), arena);
}

void event_word_build(struct event *event, const struct build *build, struct arena *arena)
{
    const struct build_change *change = &build->change;
    const char *critical =
        event->kind == EVENT_CRITICAL
            ? arena_printf(arena, "%zu run%s with a critical violation", change->critical_runs,
                           text_plural(change->critical_runs))
            : NULL;

    event->title =
        arena_printf(arena, "%s in build %s", title_of_moves(event, critical, arena), build->name);
    event->summary =
        arena_printf(arena, "Build %s has %zu run%s%s, the last at %s.", build->name, build->runs,
                     text_plural(build->runs), build->progress == BUILD_COMPLETE ? "" : " so far",
                     build->ended_at);
    if (critical)
        add_sentence(event, arena_printf(arena, "It has %s.", critical), arena);
    if (event->move_count == 0)
        return;
    add_sentence(event,
                 arena_printf(arena, "It is %s than the %zu build%s before it.",
                              verdict_names[event->verdict], change->compared_builds,
                              text_plural(change->compared_builds)),
                 arena);
    for (size_t i = 0; i < event->move_count; i++)
        add_sentence(event,
                     arena_printf(arena, "Its %s.", metric_move_text(&event->moves[i], arena)),
                     arena);
    add_moved_tasks(event, change, arena);
}

void event_word_figures(struct event *event, const struct result *earlier,
                        const struct result *later, struct arena *arena)
{
    struct metric_set gained;
    for (int m = 0; m < METRIC_COUNT; m++)
        gained.has[m] = later->components.has[m] && !earlier->components.has[m];
    g_autofree const char **names = metric_set_names(&gained);
    g_autofree char *list = texts_join(names, ", ");

    event->title = title_of_moves(event, NULL, arena);
    if (*list)
        add_sentence(event, arena_printf(arena, "New runs added %s to the index.", list), arena);
    for (size_t i = 0; i < event->move_count; i++) {
        const struct metric_move *move = &event->moves[i];
        add_sentence(event, figure_text(later, move->metric, arena), arena);
        add_sentence(event,
                     arena_printf(arena, "It was %s.",
                                  number_fixed(move->before, places_of(move), NUMBER_PLAIN).text),
                     arena);
    }
}

void event_word_retraction(struct event *event, const char *number, bool undone,
                           struct arena *arena)
{
    event->title = arena_printf(arena, "%s on %s: %s", event->agent, event->benchmark,
                                undone ? "a retraction was undone" : "a retraction withdrew runs");
    event->summary =
        arena_printf(arena, "%s retraction %s. Its figures may differ for that reason alone.",
                     undone ? "Retracted runs count again, after the undoing of"
                            : "Some of its runs were retracted, by",
                     number);
}

void event_word_withdrawn(struct event *event, struct arena *arena)
{
    event->title =
        arena_printf(arena, "%s on %s: this entry is retracted", event->agent, event->benchmark);
    event->summary = "It rested on runs that a retraction has withdrawn.";
}

void event_add_labels(struct event *event, const struct result *result, struct arena *arena)
{
    if (result->simulated)
        event->title = arena_printf(arena, "[simulated] %s", event->title);
    for (size_t i = 0; i < texts_count(result->adjustments); i++)
        add_sentence(event, result->adjustments[i], arena);
}
