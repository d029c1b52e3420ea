/* The benchmarks that lay out raw_eval_results in a way of their own, and what each states. */
#include "daemon/logs/formats/hal/hal.h"

const char *const hal_other_layout_lines[] = {
    "raw_eval_results[] head=40",
    "raw_eval_results.scores[] head=40",
    "raw_eval_results.eval_result.*.success_rate",
    "raw_eval_results.agent_output.* head=300",
    "raw_eval_results.agent_output.*.cost",
    NULL,
};

static void set_score(struct hal_task *task, json_t *score)
{
    json_decref(task->score);
    task->score = isnan(number_or(score, NAN)) ? NULL : json_copy(score);
}

/* ColBench lists a score for each task, and numbers its tasks from 0. */
static void take_colbench_score(struct hal_file *file, const struct record *record)
{
    g_autofree char *id = g_strdup_printf("%u", file->tasks->len);
    set_score(hal_task_named(file, id, record->line), record->value);
}

/* ScienceAgentBench has the agent's outputs and their grades apart, each by task. */
static void take_science_part(struct hal_file *file, const struct record *record)
{
    const char *id;
    json_t *entry;

    json_object_foreach (record->value, id, entry) {
        struct hal_task *task = hal_task_named(file, id, record->line);
        if (g_str_equal(record->key, "eval_result")) {
            set_score(task, pick(entry, "success_rate"));
            continue;
        }
        task->cost = pick_number(entry, "cost");
        hal_note_transcript(file, task, entry);
        if (json_is_string(entry) && !task->result)
            task->result = json_copy(entry);
    }
}

bool hal_take_other_layout(struct hal_file *file, const struct record *record)
{
    if (!record->key) {
        take_colbench_score(file, record);
    } else if (g_str_equal(record->key, "eval_result") ||
               g_str_equal(record->key, "agent_output")) {
        take_science_part(file, record);
    } else if (g_str_equal(record->key, "scores")) {
        json_decref(file->listed_scores);
        file->listed_scores = json_deep_copy(record->value);
    } else {
        return false;
    }
    return true;
}

/* The places of the scores that are left when the first or the last `count` scores of 1 are taken
 * out, in order. */
static GArray *places_left(const json_t *scores, size_t count, bool from_end)
{
    size_t size = json_array_size(scores);
    GArray *places = g_array_new(FALSE, FALSE, sizeof(size_t));

    g_array_set_size(places, size);
    size_t *place = (size_t *)(void *)places->data, kept = 0;
    for (size_t i = 0; i < size; i++) {
        size_t at = from_end ? size - 1 - i : i;
        if (count && number_or(json_array_get(scores, at), NAN) == 1)
            count--;
        else
            place[from_end ? size - 1 - kept++ : kept++] = at;
    }
    return g_array_remove_range(places, from_end ? 0 : kept, size - kept);
}

/* The score that all the places from first to last have, or NULL. */
static json_t *only_score(const json_t *scores, size_t first, size_t last)
{
    while (first < last && json_equal(json_array_get(scores, first), json_array_get(scores, last)))
        first++;
    return first == last ? json_array_get(scores, last) : NULL;
}

static void score_task(struct hal_file *file, const json_t *id, json_t *score)
{
    struct hal_task *task = g_hash_table_lookup(file->by_id, json_string_value(id) ?: "");
    if (task)
        set_score(task, score);
}

/* AssistantBench lists scores in the order of its tasks, but the tasks in two lists: those whose
 * answer is exact, which score 1, and the rest. Where some of the rest score 1 too, a task may have
 * either of two scores, and gets none. */
void hal_match_listed_scores(struct hal_file *file, const json_t *results)
{
    const json_t *scores = file->listed_scores, *failed = pick(results, "failed_tasks");
    const json_t *exact = pick(results, "successful_tasks");
    json_auto_t *one = json_integer(1);

    if (!json_array_size(scores))
        return;
    g_autoptr(GArray) earliest = places_left(scores, json_array_size(exact), true);
    g_autoptr(GArray) latest = places_left(scores, json_array_size(exact), false);
    bool fits = earliest->len == json_array_size(failed), all_known = fits;

    for (size_t i = 0; i < json_array_size(exact); i++)
        score_task(file, json_array_get(exact, i), one);
    for (size_t i = 0; fits && i < json_array_size(failed); i++) {
        json_t *score = only_score(scores, g_array_index(earliest, size_t, i),
                                   g_array_index(latest, size_t, i));
        score_task(file, json_array_get(failed, i), score);
        all_known &= score != NULL;
    }
    if (!all_known)
        reading_notice(file->reading, "AssistantBench does not say whose some of its scores are; "
                                      "those runs have a verdict but no score");
}

struct headline hal_headline(const json_t *results)
{
    static const struct headline figures[] = {{"accuracy", .counts_successes = true},
                                              {"success_rate", .counts_successes = true},
                                              {"average_score"},
                                              {"average_correctness"}};
    size_t found = 0;

    while (found + 1 < G_N_ELEMENTS(figures) && !pick(results, figures[found].name))
        found++;
    return (struct headline){figures[found].name, pick_number(results, figures[found].name), NAN,
                             figures[found].counts_successes, .errors_count = true};
}
