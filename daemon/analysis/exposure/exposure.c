#include "daemon/analysis/exposure/exposure.h"

#include "daemon/analysis/stored/layouts.h"
#include "daemon/store/wire.h"
#include "embedded.h"
#include "metrics/exposure/by_context.h"

/* What is stored for one benchmark. */
struct inputs {
    const struct benchmark_samples *loaded;
    PGresult *rows; /* of inputs.sql */
    struct timeline *timeline;
};

/* The first row has the dates, and each other one agent's log-probabilities. */
enum { AGENT, MODEL, TASKS, DAYS, ALONE, IN_CONTEXT };

static struct dated_agent agent_at(const struct benchmark_samples *loaded, size_t place)
{
    return (struct dated_agent){loaded->agents[place].name, loaded->agents[place].details.cutoff,
                                loaded->samples[place]};
}

static bool load_inputs(PGconn *db, const struct benchmark_samples *loaded, struct inputs *inputs,
                        struct error *err)
{
    PGresult *rows =
        db_query_binary(db, sql_exposure_inputs, DB_ARGS(loaded->benchmark), NULL, err);
    if (!rows)
        return false;
    struct wire_array tasks = wire_array(rows, 0, TASKS), days = wire_array(rows, 0, DAYS);

    *inputs = (struct inputs){loaded, rows, timeline_new(&loaded->method, loaded->bootstrap)};
    for (size_t i = 0; i < tasks.count; i++)
        timeline_add_task(inputs->timeline, wire_next_text(&tasks), wire_next_text(&days));
    for (size_t i = 0; tasks.count && i < loaded->count; i++)
        timeline_add_agent(inputs->timeline, agent_at(loaded, i));
    return true;
}

static void clear_inputs(struct inputs *inputs)
{
    timeline_free(inputs->timeline);
    PQclear(inputs->rows);
}

static void score_texts(const struct inputs *inputs, int row, struct exposure *out)
{
    struct wire_array tasks = wire_array(inputs->rows, row, TASKS);
    struct wire_array alone = wire_array(inputs->rows, row, ALONE);
    struct wire_array in_context = wire_array(inputs->rows, row, IN_CONTEXT);
    g_autofree struct text_logprobs *texts = g_new(struct text_logprobs, tasks.count);

    for (size_t i = 0; i < tasks.count; i++)
        texts[i] = (struct text_logprobs){wire_next_text(&tasks), wire_next_float8(&alone),
                                          wire_next_float8(&in_context)};
    out->by_context = context_score(texts, tasks.count, inputs->loaded->bootstrap);
    out->model = wire_text(inputs->rows, row, MODEL);
}

/* Call it once for an agent. The result borrows from the inputs. */
static struct exposure measure(const struct inputs *inputs, struct dated_agent agent,
                               const char *tag)
{
    struct exposure exposure = {agent.name,
                                timeline_measure(inputs->timeline, agent, tag),
                                {"no log-probabilities are stored", NAN, NAN, NAN, NAN}};

    for (int row = 1; row < PQntuples(inputs->rows); row++) {
        if (g_str_equal(wire_text(inputs->rows, row, AGENT), agent.name))
            score_texts(inputs, row, &exposure);
    }
    return exposure;
}

bool exposure_of_agent(PGconn *db, const struct benchmark_samples *loaded, struct dated_agent agent,
                       const char *tag, struct exposure *out, struct arena *arena,
                       struct error *err)
{
    struct inputs inputs;

    if (!load_inputs(db, loaded, &inputs, err))
        return false;
    struct sample *no_runs = sample_builder_finish(sample_builder_new());
    agent.sample = agent.sample ?: no_runs;
    *out = measure(&inputs, agent, tag);
    codec_keep(layout_exposure, out, arena);
    sample_free(no_runs);
    clear_inputs(&inputs);
    return true;
}

bool exposures_save(PGconn *db, const struct benchmark_samples *loaded, int64_t board,
                    struct error *err)
{
    g_autofree struct exposure *items = g_new(struct exposure, loaded->count);
    struct exposures exposures = {items};
    struct inputs inputs;

    if (!load_inputs(db, loaded, &inputs, err))
        return false;
    bool has_inputs = !PQgetisnull(inputs.rows, 0, TASKS) || PQntuples(inputs.rows) > 1;
    for (size_t i = 0; has_inputs && i < loaded->count; i++) {
        struct exposure *exposure = &items[exposures.count];
        *exposure = measure(&inputs, agent_at(loaded, i), DIFFICULTY_TAG);
        exposures.count += exposure_has_dates(exposure) || !exposure->by_context.unmeasured;
    }
    g_autoptr(GBytes) bytes = codec_encode(layout_exposures, &exposures);
    clear_inputs(&inputs);
    if (exposures.count == 0)
        return true;
    g_autoptr(PGresult) saved = db_query_binary(db, sql_exposure_save, DB_ARGS(DB_INTEGER(board)),
                                                (GBytes *[]){bytes, NULL}, err);
    return saved != NULL;
}
