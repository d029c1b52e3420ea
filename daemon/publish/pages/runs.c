#include "daemon/publish/pages/pages.h"

#include "daemon/analysis/show/published.h"
#include "daemon/publish/data/describe_run.h"
#include "daemon/publish/views/captions.h"
#include "metrics/severity.h"

enum { LONG_TEXT = 400 }; /* bytes from which a system prompt or a result starts out folded */

/* A page gets only what is named here: no source, no evidence and nothing of an annotation. */
static json_t *run_view(const struct shown_run *run)
{
    g_autofree char *place = shown_run_spell_place(run);
    json_t *violations = json_array();

    for (size_t i = 0; i < run->violation_count; i++) {
        const struct violation *v = &run->violations[i];
        json_array_append_new(
            violations, json_pack("{ss ss}", "constraint", v->constraint, "level",
                                  severity_level_names[severity_level_of(v->level, v->severity)]));
    }
    return json_pack("{ss ss ss ss sb ss* so ss so}", "key", run->key.text, "task", run->task,
                     "place", place, "outcome", run->outcome, "passed",
                     g_str_equal(run->outcome, "passed"), "reason", run->reason, "injected",
                     json_texts(run->injected), "grader_notes", run->grader_notes, "violations",
                     violations);
}

static void fold_if_long(json_t *entry)
{
    const json_t *text = json_says(entry, "role", "system") ? json_object_get(entry, "content")
                                                            : json_object_get(entry, "result");
    if (json_string_length(text) > LONG_TEXT && !json_true_at(entry, "failed"))
        json_object_set_new(entry, "is_folded", json_true());
}

static json_t *page_view(const struct benchmark_pages *pages, const struct result *result,
                         const char *what, const struct shown_run *run)
{
    return json_pack("{so so so sb}", "title",
                     json_sprintf("%s of %s on task %s", what, result->agent, run->task), "entry",
                     benchmark_caption(pages->benchmark), "result", result_caption(result),
                     "simulated", result->simulated);
}

static bool write_run(const struct renderer *renderer, const struct benchmark_pages *pages,
                      const struct result *result, const struct shown_run *run, struct error *err)
{
    json_t *view = page_view(pages, result, "A run", run);
    json_t *entries = describe_entries(shown_run_entries(run));

    for (size_t i = 0; i < json_array_size(entries); i++)
        fold_if_long(json_array_get(entries, i));
    json_object_set_new(view, "run", run_view(run));
    json_object_set_new(view, "entries", entries);
    return render_page(renderer, "run.html", view, err, "benchmarks/%s/runs/%s.html", pages->slug,
                       run->key.text);
}

static bool write_pair(const struct renderer *renderer, const struct benchmark_pages *pages,
                       const struct result *result, const struct published_task *task,
                       struct error *err)
{
    g_autoptr(Arena) arena = arena_new();
    struct alignment alignment = alignment_make(task->passing, task->failing, arena);
    json_t *view = page_view(pages, result, "Two runs", task->passing);

    json_object_update_new(view, describe_alignment(&alignment));
    for (size_t i = 0; i < alignment.count; i++) {
        json_t *row = json_array_get(json_object_get(view, "rows"), i);
        fold_if_long(json_object_get(row, "a"));
        fold_if_long(json_object_get(row, "b"));
        json_object_set_new(row, "is_parting",
                            json_boolean(&alignment.rows[i] == alignment.parting));
    }
    json_object_update_new(view, json_pack("{so so sb}", "a", run_view(task->passing), "b",
                                           run_view(task->failing), "has_parting",
                                           alignment.parting != NULL));
    return render_page(renderer, "run-pair.html", view, err, "benchmarks/%s/runs/%s--vs--%s.html",
                       pages->slug, task->passing->key.text, task->failing->key.text);
}

bool pages_write_runs(const struct renderer *renderer, const struct benchmark_pages *pages,
                      const struct result *result, const struct published_runs *published,
                      struct error *err)
{
    for (size_t i = 0; i < published->run_count; i++) {
        if (!write_run(renderer, pages, result, published->runs[i], err))
            return false;
    }
    for (size_t t = 0; t < published->task_count; t++) {
        const struct published_task *task = &published->tasks[t];
        if (task->passing && !write_pair(renderer, pages, result, task, err))
            return false;
    }
    return true;
}
