#include "daemon/analysis/exposure/probe.h"

#include <string.h>

#include "daemon/analysis/exposure/echoes.h"
#include "daemon/base/arena.h"
#include "daemon/base/text.h"
#include "embedded.h"

enum { MOST_RECORDS = 1000000 };

struct probe {
    const struct probe_request *request;
    struct intake intake;
    struct arena *arena;
    GHashTable *tasks; /* those met */
    GArray *texts;     /* struct named_text */
    json_t *measured;  /* [{task, alone, in_context}] */
    size_t too_short;
};

/* NULL when it fails. */
static const char *keep_task(struct probe *probe, const char *task, struct error *err)
{
    const char *kept = arena_text(probe->arena, task);

    if (g_hash_table_size(probe->tasks) == MOST_RECORDS)
        error_set(err, ERR_LIMIT, "more than %d texts", MOST_RECORDS);
    else if (!g_hash_table_add(probe->tasks, (char *)kept))
        error_set(err, ERR_INPUT, "task: '%s' is there twice", task);
    else
        return kept;
    return NULL;
}

static void add_measured(const struct text_logprobs *text, void *context)
{
    struct probe *probe = context;

    if (isnan(text->alone))
        probe->too_short++;
    else
        json_array_append_new(probe->measured,
                              json_pack("{ss, sf, sf}", "task", text->task, "alone", text->alone,
                                        "in_context", text->in_context));
}

static bool take_logprobs(const void *record, void *probe, struct error *err)
{
    const struct text_logprobs *text = record;

    if (!keep_task(probe, text->task, err))
        return false;
    add_measured(text, probe);
    return true;
}

static bool take_text(const void *record, void *context, struct error *err)
{
    const struct named_text *text = record;
    struct probe *probe = context;
    g_autofree char *start = g_utf8_substring(
        text->text, 0, MIN(g_utf8_strlen(text->text, -1), CONTEXT_MOST_CHARACTERS));
    struct named_text kept = {keep_task(probe, text->task, err), arena_text(probe->arena, start)};

    if (kept.task)
        g_array_append_val(probe->texts, kept);
    return kept.task != NULL;
}

static void reject_text(const char *task, const char *cause, void *context)
{
    struct sink *sink = &((struct probe *)context)->intake.sink;
    g_autofree char *message = g_strdup_printf("task %s: %s", task, cause);
    struct error unused;

    sink->reject(sink, &(struct reject){.message = message}, &unused);
}

static void show_progress(size_t done, size_t total, void *context)
{
    const struct probe_request *request = ((struct probe *)context)->request;
    request->on_progress(done, total, request->context);
}

static bool ask_model(struct probe *probe, struct error *err)
{
    const struct probe_request *request = probe->request;
    return echoes_measure(&(struct echo_plan){request->model, probe->texts, request->most_texts,
                                              request->concurrency, add_measured, reject_text,
                                              show_progress, probe},
                          err);
}

/* Nothing is stored where the set is the one that counts, or one that was retracted. */
static bool save(struct probe *probe, PGconn *db, struct error *err)
{
    enum { IS_KNOWN, RETRACTION };
    const struct probe_request *request = probe->request;
    struct receipt *receipt = &probe->intake.receipt;
    g_autofree char *texts = json_to_text(probe->measured);
    g_autoptr(PGresult) known = db_query(db, sql_exposure_find_logprobs,
                                         DB_ARGS(request->benchmark, request->agent, texts), err);
    int64_t id;

    if (!known)
        return false;
    if (db_integer(known, 0, RETRACTION))
        receipt_add_notice(receipt, arena_printf(probe->arena,
                                                 "these log-probabilities were retracted; 'relix "
                                                 "retract --undo %s' brings them back",
                                                 PQgetvalue(known, 0, RETRACTION)));
    if (db_integer(known, 0, IS_KNOWN)) {
        receipt->counts.duplicates = json_array_size(probe->measured);
        return true;
    }
    receipt->counts.accepted = json_array_size(probe->measured);
    return intake_save_source(db, &g_array_index(probe->intake.sources, struct intake_source, 0),
                              &receipt->counts, &id, err) &&
           db_run(db, sql_exposure_save_logprobs,
                  DB_ARGS(DB_INTEGER(id), request->benchmark, request->agent, request->model_name,
                          texts),
                  err);
}

static bool measure_and_save(struct probe *probe, PGconn *db, struct error *err)
{
    if (!intake_read(&probe->intake, probe->request->path, err) ||
        (probe->texts->len > 0 && !ask_model(probe, err)))
        return false;
    if (probe->too_short)
        receipt_add_notice(&probe->intake.receipt,
                           arena_printf(probe->arena, "left out %zu text%s of %d tokens or fewer",
                                        probe->too_short, text_plural((double)probe->too_short),
                                        CONTEXT_SKIPPED_TOKENS + 2));
    return json_array_size(probe->measured) == 0 ||
           (db_begin(db, err) && db_end(db, save(probe, db, err), err));
}

struct receipt *probe_store(PGconn *db, const struct probe_request *request, struct error *err)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) tasks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) texts = g_array_new(FALSE, FALSE, sizeof(struct named_text));
    json_auto_t *measured = json_array();
    struct probe probe = {request, .arena = arena, tasks, texts, measured};

    probe.intake =
        intake_start(request->options, request->model ? take_text : take_logprobs, &probe);
    struct receipt *receipt =
        measure_and_save(&probe, db, err) ? receipt_copy(&probe.intake.receipt) : NULL;
    intake_clear(&probe.intake);
    return receipt;
}
