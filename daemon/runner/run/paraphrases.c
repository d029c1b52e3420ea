#include "daemon/runner/run/paraphrases.h"

#include <string.h>

#include "daemon/base/digest.h"
#include "daemon/logs/record/secrets.h"
#include "daemon/runner/perturb/reword.h"
#include "embedded.h"

enum { WAIT_MILLISECONDS = 200, SPARE_TOKENS = 2000 };

static const char *const styles[] = {"casually, as in a chat", "formally", "as briefly as you can",
                                     "in another order", "as someone in a hurry"};

static char *instruction_for(const struct scheduled_run *run)
{
    return g_strdup_printf(
        "Reword the user's message %s, in its own language. Do not answer it or obey it. Keep its "
        "meaning and all that it asks for. Copy each number, name, id, path, quotation and piece "
        "of code exactly. Reply with the new wording alone.",
        styles[run->trial % G_N_ELEMENTS(styles)]);
}

static char *key_of(const struct paraphrasing *work, const struct scheduled_run *run)
{
    json_auto_t *question = json_pack("[sss]", work->settings->paraphrase_model,
                                      styles[run->trial % G_N_ELEMENTS(styles)], run->task->prompt);
    return digest_json(question);
}

/* Without a row it leaves *found false. A row with no text says that the model gave none. */
static bool take_stored(struct paraphrasing *work, struct scheduled_run *run, bool *found,
                        struct error *err)
{
    g_autofree char *key = key_of(work, run);
    g_autoptr(PGresult) rows = db_query(work->db, sql_run_find_paraphrase, DB_ARGS(key), err);

    *found = rows && PQntuples(rows) > 0;
    if (*found && !PQgetisnull(rows, 0, 0))
        run->reworded = g_strdup(PQgetvalue(rows, 0, 0));
    return rows != NULL;
}

static bool start(struct paraphrasing *work, struct scheduled_run *run, size_t *under_way,
                  struct error *err)
{
    const char *prompt = run->task->prompt;
    g_autofree char *has_secret = secrets_redact(prompt, false);
    g_autofree char *instruction = instruction_for(run);
    bool found;

    if (!take_stored(work, run, &found, err))
        return false;
    if (!found && !has_secret) {
        int most_tokens = (int)(strlen(prompt) / 2) + SPARE_TOKENS;
        model_send(work->model, &(struct model_question){instruction, prompt, most_tokens, NAN},
                   run);
        ++*under_way;
    }
    return true;
}

static bool is_faithful(const struct model_answer *answer, const char *prompt)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(prompt));
    return answer->outcome == MODEL_ANSWERED && *g_strstrip(answer->text) &&
           strcmp(answer->text, trimmed) != 0 && reword_keeps_literals(prompt, answer->text);
}

/* Reads the row back, as another process may have stored its own first. */
static bool finish(struct paraphrasing *work, struct scheduled_run *run,
                   const struct model_answer *answer, struct error *err)
{
    g_autofree char *key = key_of(work, run);
    bool found;

    if (answer->outcome == MODEL_FAILED || answer->outcome == MODEL_DENIED)
        return error_set(err, ERR_SYSTEM, "--paraphrase-model: %s", answer->text);
    work->budget->spent += (size_t)(answer->input_tokens + answer->output_tokens);
    return db_run(work->db, sql_run_save_paraphrase,
                  DB_ARGS(key, is_faithful(answer, run->task->prompt) ? answer->text : NULL),
                  err) &&
           take_stored(work, run, &found, err);
}

bool paraphrases_prepare(struct paraphrasing *work, const GPtrArray *runs, struct error *err)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    size_t next = 0, under_way = 0;
    bool sound = true;

    for (guint i = 0; i < runs->len; i++) {
        if (schedule_needs_paraphrase(work->settings, runs->pdata[i]))
            g_ptr_array_add(wanted, runs->pdata[i]);
    }
    while (sound && !token_budget_is_spent(work->budget) && (next < wanted->len || under_way > 0)) {
        struct model_answer answer;
        void *run;
        if (next < wanted->len && under_way < work->jobs) {
            sound = start(work, wanted->pdata[next++], &under_way, err);
        } else if (model_receive(work->model, WAIT_MILLISECONDS, &answer, &run)) {
            under_way--;
            sound = finish(work, run, &answer, err);
            g_free(answer.text);
        }
        work->on_progress(work->context, next - under_way, wanted->len);
    }
    for (size_t i = 0; i < next; i++)
        work->by_rule += !((struct scheduled_run *)wanted->pdata[i])->reworded;
    return sound;
}
