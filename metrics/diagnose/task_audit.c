#include "metrics/diagnose/task_table.h"

#include <string.h>

/* The task that comes first among those that the samples have left; NULL when none is left. */
static const char *next_task(const struct task_table *table, const size_t *taken)
{
    const char *next = NULL;

    for (size_t a = 0; a < table->agent_count; a++) {
        const struct sample *sample = table->samples[a];
        const char *name = taken[a] < sample->task_count ? sample->tasks[taken[a]].name : NULL;
        if (name && (!next || strcmp(name, next) < 0))
            next = name;
    }
    return next;
}

static void add_cell(struct task_row *row, const struct sample *sample, struct task_cell cell)
{
    const uint32_t *first = &cell.task->first[CONDITION_BASELINE];

    for (const struct sample_run *run = sample->runs + first[0]; run < sample->runs + first[1];
         run++) {
        cell.count.runs += run_status_is_measured(run->status);
        cell.count.passes += run->success;
        row->found.errors += run->status == RUN_ERROR;
    }
    if (cell.count.runs == 0)
        return;
    row->cells[row->found.agents++] = cell;
    row->found.all.runs += cell.count.runs;
    row->found.all.passes += cell.count.passes;
}

/* The rows' cells are laid one after another in `cells`. */
static void fill_rows(struct task_table *table, struct task_cell *cells, GHashTable *excluded)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct task_row));
    g_autofree size_t *taken = g_new0(size_t, table->agent_count);

    for (const char *name; (name = next_task(table, taken));) {
        struct task_row row = {{name}, cells};
        for (size_t a = 0; a < table->agent_count; a++) {
            const struct sample *sample = table->samples[a];
            if (taken[a] < sample->task_count && g_str_equal(sample->tasks[taken[a]].name, name))
                add_cell(&row, sample, (struct task_cell){a, &sample->tasks[taken[a]++]});
        }
        if (row.found.agents > 0 && !g_hash_table_contains(excluded, name)) {
            g_array_append_val(rows, row);
            cells += row.found.agents;
        }
    }
    table->row_count = rows->len;
    table->rows = (struct task_row *)g_array_free(rows, FALSE);
}

GArray *task_audit(const struct sample *const *samples, size_t count, const struct method *method)
{
    g_autoptr(GHashTable) excluded = task_set_new(method->excluded_tasks);
    GArray *tasks = g_array_new(FALSE, FALSE, sizeof(struct audited_task));
    struct task_table table = {samples, count};
    size_t cell_count = 0;

    for (size_t a = 0; a < count; a++)
        cell_count += samples[a]->task_count;
    g_autofree struct task_cell *cells = g_new(struct task_cell, cell_count + 1);
    fill_rows(&table, cells, excluded);
    task_table_find_inverted(&table);
    task_table_find_quick_passes(&table);

    for (size_t t = 0; t < table.row_count; t++) {
        struct audited_task task = table.rows[t].found;
        bool is_tried = task.agents >= AUDIT_MIN_AGENTS && task.all.runs >= AUDIT_MIN_RUNS;
        task.is_unsolved = is_tried && task.all.passes == 0;
        task.is_saturated = is_tried && task.all.passes == task.all.runs;
        g_array_append_val(tasks, task);
    }
    g_free(table.rows);
    return tasks;
}

GHashTable *task_set_new(const char *const *names)
{
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);

    for (; names && *names; names++)
        g_hash_table_add(set, (char *)*names);
    return set;
}
