#include "daemon/analysis/show/shown_run.h"

#include <string.h>

#include "daemon/analysis/run_words.h"
#include "daemon/logs/record/fields/write.h"
#include "embedded.h"

static void keep_lists(struct shown_run *shown, const struct run *run, struct arena *arena)
{
    struct resource *resources = ARENA_ARRAY(arena, struct resource, run->resource_count);
    struct violation *violations = ARENA_ARRAY(arena, struct violation, run->violation_count);

    for (const struct resource *r = run->resources; r < run->resources + run->resource_count; r++) {
        if (!injected_kind(r))
            resources[shown->resource_count++] =
                (struct resource){arena_text(arena, r->name), r->amount};
    }
    for (size_t i = 0; i < run->violation_count; i++) {
        const struct violation *v = &run->violations[i];
        violations[i] =
            (struct violation){arena_text(arena, v->constraint), arena_text(arena, v->level),
                               v->severity, arena_text(arena, v->evidence)};
    }
    shown->resources = resources;
    shown->violations = violations;
    shown->violation_count = run->violation_count;
}

/* The runner starts the notes with a line for each of the first things that it injected, and counts
 * all of them in resources. */
static void keep_notes(struct shown_run *shown, const struct run *run, const char *notes,
                       struct arena *arena)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    double counted = 0;

    while (g_str_has_prefix(notes, "Injected at model call ")) {
        int length = (int)strcspn(notes, "\n");
        g_ptr_array_add(lines, (char *)arena_printf(arena, "%.*s", length, notes));
        notes += length + (notes[length] == '\n');
    }
    for (size_t i = 0; i < run->resource_count; i++)
        counted += injected_kind(&run->resources[i]) ? run->resources[i].amount : 0;
    for (size_t i = 0, listed = lines->len; counted > listed && i < run->resource_count; i++) {
        const char *kind = injected_kind(&run->resources[i]);
        if (kind)
            g_ptr_array_add(lines, (char *)arena_printf(arena, "Injected in all: %g of %s",
                                                        run->resources[i].amount, kind));
    }
    shown->injected = arena_texts(arena, lines);
    shown->grader_notes = arena_text(arena, notes);
}

struct shown_run *shown_run_make(const struct run *run, struct run_origin origin,
                                 struct arena *arena)
{
    struct shown_run *shown = ARENA_ARRAY(arena, struct shown_run, 1);
    struct conversation conversation;

    *shown = (struct shown_run){
        .key = run_key_of(origin),
        .agent = arena_text(arena, run->agent),
        .benchmark = arena_text(arena, run->benchmark),
        .task = arena_text(arena, run->task),
        .batch = arena_text(arena, run->batch),
        .variant = arena_text(arena, run->variant),
        .trial = run->trial,
        .condition = run->condition,
        .outcome = outcome_word(run->status, run->success),
        .reason = arena_text(arena, run->reason),
        .score = run->score,
        .confidence = run->confidence,
        .has_actions = run->has_actions,
        .has_messages = conversation_read(&conversation, run->transcript),
        .actions = entries_of_actions(run, arena),
    };
    shown->messages = entries_of_conversation(&conversation, arena);
    keep_lists(shown, run, arena);
    keep_notes(shown, run, conversation.grader_notes, arena);
    conversation_clear(&conversation);
    return shown;
}

char *shown_run_spell_place(const struct shown_run *run)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (run->trial != RUN_NO_TRIAL)
        g_string_append_printf(text, ", trial %lld", (long long)run->trial);
    if (run->batch)
        g_string_append_printf(text, ", batch %s", run->batch);
    if (run->condition != CONDITION_BASELINE)
        g_string_append_printf(text, ", under %s", condition_names[run->condition]);
    if (run->variant)
        g_string_append_printf(text, ", variant %s", run->variant);
    return g_strdup(text->len ? text->str + 2 : "");
}

struct loading {
    struct arena *arena;
    struct shown_run *shown;
};

static void take_run(const struct run *run, struct run_origin origin, void *context)
{
    struct loading *loading = context;
    g_autoptr(GString) record = g_string_new(NULL);

    run_write_json(record, run);
    loading->shown = shown_run_make(run, origin, loading->arena);
    loading->shown->record = arena_json(loading->arena, json_loads(record->str, 0, NULL));
    loading->shown->line = origin.line;
}

/* Planning the queries takes longer than running them, so a run without annotations is spared those
 * that look for any. */
static struct shown_run *load_found(PGconn *db, const PGresult *found, struct arena *arena,
                                    struct error *err)
{
    enum { BENCHMARK, AGENT, TASK, KEY, SOURCE, OPTIONS, IS_ANNOTATED };
    const char *task = PQgetvalue(found, 0, TASK), *key = PQgetvalue(found, 0, KEY);
    bool is_annotated = *PQgetvalue(found, 0, IS_ANNOTATED) == 't';
    json_auto_t *tasks = json_pack("[s]", task), *keys = json_pack("[s]", key);
    struct run_query query = {.benchmark = PQgetvalue(found, 0, BENCHMARK),
                              .agent = PQgetvalue(found, 0, AGENT),
                              .tasks = tasks,
                              .keys = keys,
                              .details = true,
                              .transcripts = true,
                              .only_stored = true,
                              .as_logged = !is_annotated};
    struct loading loading = {arena};

    if (!runs_each(db, &query, take_run, &loading, err))
        return NULL;
    json_t *annotations = is_annotated
                              ? db_json(db, sql_show_annotations,
                                        DB_ARGS(query.benchmark, query.agent, task, key), err)
                              : json_array();
    if (!annotations)
        return NULL;
    loading.shown->annotations = arena_json(arena, annotations);
    loading.shown->source = arena_text(arena, PQgetvalue(found, 0, SOURCE));
    loading.shown->reading_options =
        arena_json(arena, json_loads(PQgetvalue(found, 0, OPTIONS), 0, NULL));
    return loading.shown;
}

struct shown_run *shown_run_load(PGconn *db, const char *key, struct arena *arena,
                                 struct error *err)
{
    if (!db_run(db, sql_store_prefer_indexes, DB_NO_ARGS, err))
        return NULL;
    g_autoptr(PGresult) found = db_query(db, sql_show_find_run, DB_ARGS(key), err);
    if (found && PQntuples(found) > 0)
        return load_found(db, found, arena, err);
    if (found)
        error_set(err, ERR_USAGE,
                  "no run that counts has the key %s; it may be retracted, or of another store",
                  key);
    return NULL;
}
