#include "daemon/analysis/figures/exposure.h"

#include <string.h>

#include "daemon/base/text.h"
#include "daemon/base/texts.h"
#include "metrics/exposure/by_context.h"

const struct exposure *exposures_find(struct exposures exposures, const char *agent)
{
    for (size_t i = 0; i < exposures.count; i++) {
        if (strcmp(exposures.items[i].agent, agent) == 0)
            return &exposures.items[i];
    }
    return NULL;
}

static const char *count_of(size_t count, const char *noun, struct arena *arena)
{
    return arena_printf(arena, "%zu %s%s", count, noun, text_plural((double)count));
}

static struct exposure_row period_row(const struct period *period, const char *title,
                                      struct arena *arena)
{
    return (struct exposure_row){
        title, &period->accuracy,
        arena_printf(arena, "%zu of %s", period->successes, count_of(period->runs, "run", arena))};
}

static struct exposure_row level_row(const struct periods *level, struct arena *arena)
{
    return (struct exposure_row){arena_printf(arena, "Difference within %s", level->level),
                                 &level->difference,
                                 arena_printf(arena, "%zu and %s", level->before.accuracy.tasks,
                                              count_of(level->after.accuracy.tasks, "task", arena)),
                                 true};
}

const struct exposure_row *exposure_rows(const struct exposure *exposure, struct arena *arena)
{
    const struct date_exposure *dates = &exposure->by_date;
    const char *cutoff = dates->cutoff ?: "";
    const struct exposure_row of_all[] = {
        period_row(&dates->all.before, arena_printf(arena, "Accuracy before %s", cutoff), arena),
        period_row(&dates->all.after, arena_printf(arena, "Accuracy from %s on", cutoff), arena),
        {"Difference", &dates->all.difference, "", true},
        {"Difference beyond the controls", &dates->against_controls,
         count_of(texts_count(dates->controls), "agent", arena), true},
        {arena_printf(arena, "Difference at equal %s", dates->tag), &dates->within_tag, "", true},
    };
    size_t count = G_N_ELEMENTS(of_all), kept = 0;
    struct exposure_row *rows =
        ARENA_ARRAY(arena, struct exposure_row, count + dates->level_count + 1);

    memcpy(rows, of_all, sizeof of_all);
    for (size_t i = 0; i < dates->level_count; i++)
        rows[count++] = level_row(&dates->levels[i], arena);
    rows[count++] = (struct exposure_row){"CoDeC score", &exposure->by_context,
                                          count_of(exposure->by_context.tasks, "text", arena)};
    for (size_t i = 0; i < count; i++) {
        if (!rows[i].estimate->unmeasured)
            rows[kept++] = rows[i];
    }
    rows[kept].title = NULL;
    return rows;
}

static bool is_surely_above_0(const struct estimate *difference)
{
    return difference->tasks >= METHOD_MIN_TASKS && difference->low > 0;
}

/* Controls meet the very same tasks, so they allow for difficulty better than a tag does. */
static const struct estimate *fairest_difference(const struct date_exposure *dates)
{
    if (dates->against_controls.tasks >= METHOD_MIN_TASKS)
        return &dates->against_controls;
    return dates->within_tag.tasks >= METHOD_MIN_TASKS ? &dates->within_tag
                                                       : &dates->all.difference;
}

bool exposure_is_suggested_by_date(const struct exposure *exposure)
{
    return is_surely_above_0(fairest_difference(&exposure->by_date));
}

static const char *read_dates(const struct date_exposure *dates)
{
    const struct estimate *fairest = fairest_difference(dates);

    if (dates->all.difference.tasks < METHOD_MIN_TASKS)
        return "One period has fewer than 10 tasks, which is too few to tell.";
    if (is_surely_above_0(fairest) && fairest == &dates->against_controls)
        return "Its accuracy surely falls more after the cut-off than that of the controls. That "
               "is "
               "evidence of exposure, not proof.";
    if (is_surely_above_0(fairest) && fairest == &dates->within_tag)
        return "Its accuracy is surely higher before the cut-off, also among tasks with the same "
               "tag. That is evidence of exposure, not proof: later tasks may still be harder.";
    if (is_surely_above_0(fairest))
        return "Its accuracy is surely higher before the cut-off. That is evidence of exposure, "
               "not "
               "proof: later tasks may simply be harder.";
    if (is_surely_above_0(&dates->all.difference))
        return "Its accuracy is higher before the cut-off, but not surely so once difficulty is "
               "allowed for: later tasks may simply be harder. That does not rule exposure out.";
    return "Its accuracy is not surely higher before the cut-off. That does not rule exposure out, "
           "since the tasks of the two periods may differ in difficulty.";
}

static const char *read_context(const struct estimate *score)
{
    static const char *const readings[] = {
        [CONTEXT_UNCLEAR] = "The CoDeC score is unclear: it is neither surely low, as for unseen "
                            "texts, nor high, as for texts that a model was trained on.",
        [CONTEXT_LOW] = "The CoDeC score is low, as it is for unseen texts. That is evidence, and "
                        "does not clear the model: large models can score low on what they were "
                        "trained on.",
        [CONTEXT_HIGH] =
            "The CoDeC score is high, as it is for texts that a model was trained on. "
            "That is evidence of exposure, not proof: compare other models on the same "
            "texts.",
    };
    return readings[context_read(score)];
}

#define NOTE(...) g_ptr_array_add(notes, (char *)arena_printf(arena, __VA_ARGS__))

static void note_dates(GPtrArray *notes, const struct date_exposure *dates, struct arena *arena)
{
    g_autofree char *controls = texts_join(dates->controls, ", ");

    NOTE("%s", read_dates(dates));
    if (dates->within_tag.unmeasured)
        NOTE("Tasks of equal %s cannot be compared, as %s.", dates->tag,
             dates->within_tag.unmeasured);
    if (dates->against_controls.unmeasured)
        NOTE("There is no control: %s.", dates->against_controls.unmeasured);
    else
        NOTE("The controls have their cut-off before or after all these tasks: %s.", controls);
    if (dates->undated_tasks)
        NOTE("Tasks left out for having no release date: %zu.", dates->undated_tasks);
}

const char *const *exposure_notes(const struct exposure *exposure, struct arena *arena)
{
    const struct date_exposure *dates = &exposure->by_date;
    g_autoptr(GPtrArray) notes = g_ptr_array_new();

    if (dates->all.difference.unmeasured)
        NOTE("Exposure by date is not measured: %s.", dates->all.difference.unmeasured);
    else
        note_dates(notes, dates, arena);
    if (!exposure->by_context.unmeasured)
        NOTE("%s", read_context(&exposure->by_context));
    return arena_texts(arena, notes);
}
