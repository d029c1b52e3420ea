#include "daemon/runner/run/judging.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "daemon/base/text.h"
#include "daemon/runner/run/batch.h"

/* Each pass opens connections, so runs that end in quick succession share one. */
enum { PAUSE_MILLISECONDS = 1000 };

struct standing_judge {
    struct judge *judge; /* NULL until the model is known */
    GHashTable *seen;
    struct judge_report report;
};

struct batch_judging {
    struct judging_request request;
    pthread_t thread;
    int finish; /* an eventfd */
    atomic_bool has_news;

    /* The rest belongs to the thread until it has ended. */
    struct standing_judge *judges; /* one for each section */
    PGconn *db;
    size_t counted_tokens; /* those of the report in hand that the budget has */
    bool stopped;
    struct error failure;
};

static struct judge *judge_of(const json_t *section, const char *agents_model, struct error *err)
{
    json_auto_t *complete = json_pack("{ss*}", "model", agents_model);
    json_object_update(complete, (json_t *)section);
    return judge_of_model(json_text_at(section, "ask"), complete, err);
}

bool batch_judging_check(const json_t *section, struct error *err)
{
    struct judge *judge = judge_of(section, "any", err);
    if (judge)
        judge_free(judge);
    return judge != NULL;
}

static size_t tokens_of(const struct judge_report *report)
{
    return (size_t)(report->input_tokens + report->output_tokens);
}

static bool on_progress(const struct judge_report *report, void *context)
{
    struct batch_judging *judging = context;

    judging->request.budget->spent += tokens_of(report) - judging->counted_tokens;
    judging->counted_tokens = tokens_of(report);
    return !*judging->request.interrupted && !token_budget_is_spent(judging->request.budget);
}

static bool apply(struct batch_judging *judging, size_t index, const struct batch_result *result)
{
    const json_t *section = json_array_get(judging->request.sections, index);
    struct standing_judge *standing = &judging->judges[index];
    struct judge_scope scope = {result->agent,
                                result->benchmark,
                                {.batch = judging->request.settings->batch},
                                .seen = standing->seen,
                                .on_progress = on_progress,
                                .context = judging};

    if (!result->model && !json_object_get(section, "model"))
        return true;
    standing->judge = standing->judge ?: judge_of(section, result->model, &judging->failure);
    judging->counted_tokens = tokens_of(&standing->report);
    bool applied = standing->judge && judge_apply(standing->judge, judging->request.store, &scope,
                                                  &standing->report, &judging->failure);
    judging->stopped |= !on_progress(&standing->report, judging) && standing->report.left > 0;
    return applied || error_wrap(&judging->failure, "--ask");
}

static bool judge_what_is_stored(struct batch_judging *judging)
{
    const struct judging_request *request = &judging->request;
    struct batch_result result = {0};
    bool sound = store_reconnect(request->store, &judging->db, &judging->failure) &&
                 batch_find_result(judging->db, request->settings, &result, &judging->failure);

    for (size_t i = 0; sound && result.agent && i < json_array_size(request->sections); i++)
        sound = apply(judging, i, &result);
    batch_result_clear(&result);
    return sound;
}

static void *judge_until_finished(void *context)
{
    struct batch_judging *judging = context;

    for (bool is_last = false; !is_last;) {
        is_last = poll(&(struct pollfd){judging->finish, POLLIN}, 1, PAUSE_MILLISECONDS) > 0;
        bool has_news = atomic_exchange(&judging->has_news, false);
        for (int attempts = 0; has_news && !judge_what_is_stored(judging);) {
            if (!batch_outage_may_pass(&judging->failure, &attempts))
                return &judging->failure;
        }
    }
    return NULL;
}

struct batch_judging *batch_judging_start(const struct judging_request *request)
{
    struct batch_judging *judging = g_new(struct batch_judging, 1);
    size_t count = json_array_size(request->sections);

    *judging =
        (struct batch_judging){*request, .finish = eventfd(0, EFD_CLOEXEC), .has_news = count > 0,
                               .judges = g_new0(struct standing_judge, count)};
    for (size_t i = 0; i < count; i++)
        judging->judges[i].seen = g_hash_table_new(NULL, NULL);
    if (pthread_create(&judging->thread, NULL, judge_until_finished, judging) != 0)
        g_error("cannot start a thread");
    return judging;
}

void batch_judging_wake(struct batch_judging *judging)
{
    judging->has_news = json_array_size(judging->request.sections) > 0;
}

static void add_warnings(const struct standing_judge *standing, const char *ask, json_t *warnings)
{
    const json_t *notices = standing->report.notices;
    size_t unjudged = judge_report_unjudged(&standing->report);

    for (size_t i = 0; i < json_array_size(notices); i++)
        json_array_append_new(
            warnings,
            json_sprintf("--ask %s: %s", ask, json_string_value(json_array_get(notices, i))));
    if (unjudged > 0)
        json_array_append_new(
            warnings, json_sprintf("--ask %s: %zu question%s got no usable answer; 'relix judge' "
                                   "can ask again",
                                   ask, unjudged, text_plural((double)unjudged)));
    if (!standing->judge)
        json_array_append_new(
            warnings, json_sprintf("--ask %s: no run shows the agent's model; give --model", ask));
}

bool batch_judging_finish(struct batch_judging *judging, json_t *warnings, bool *stopped,
                          struct error *err)
{
    const json_t *sections = judging->request.sections;
    void *failure;

    eventfd_write(judging->finish, 1);
    pthread_join(judging->thread, &failure);
    if (failure)
        *err = judging->failure;
    *stopped = judging->stopped;
    for (size_t i = 0; i < json_array_size(sections); i++) {
        struct standing_judge *standing = &judging->judges[i];
        if (!failure && !*judging->request.interrupted)
            add_warnings(standing, json_text_at(json_array_get(sections, i), "ask"), warnings);
        g_clear_pointer(&standing->judge, judge_free);
        g_hash_table_unref(standing->seen);
        judge_report_clear(&standing->report);
    }
    PQfinish(judging->db);
    close(judging->finish);
    g_free(judging->judges);
    g_free(judging);
    return !failure;
}
