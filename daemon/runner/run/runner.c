#include "daemon/runner/run/runner.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "daemon/runner/run/record.h"

enum { TICK_MILLISECONDS = 200 };

struct runner {
    const struct runner_request *request;
    atomic_size_t next; /* the index of the run that is to start */
    pthread_mutex_t lock;
    GQueue finished; /* records, and NULL for each job that has ended; under the lock */
    int news;        /* an eventfd that is written to after each of those */

    /* The rest belongs to the thread that stores. */
    size_t ended;
    GPtrArray *undecided; /* records whose condition has not taken hold yet */
    bool took_hold[CONDITION_COUNT];
    bool warned[TROUBLE_COUNT][CONDITION_COUNT];
    GString *lines; /* the records of the next commit */
};

struct job {
    struct runner *runner;
    pthread_t thread;
    struct error failure;
};

static bool may_start_more(const struct runner_request *request)
{
    return poll(&(struct pollfd){request->stop, POLLIN}, 1, 0) == 0 &&
           !token_budget_is_spent(request->budget);
}

static void hand_over(struct runner *runner, struct record_of_run *record)
{
    pthread_mutex_lock(&runner->lock);
    g_queue_push_tail(&runner->finished, record);
    pthread_mutex_unlock(&runner->lock);
    eventfd_write(runner->news, 1);
}

static GQueue await_finished(struct runner *runner)
{
    if (poll(&(struct pollfd){runner->news, POLLIN}, 1, TICK_MILLISECONDS) > 0)
        eventfd_read(runner->news, &(eventfd_t){0});
    pthread_mutex_lock(&runner->lock);
    GQueue finished = runner->finished;
    g_queue_init(&runner->finished);
    pthread_mutex_unlock(&runner->lock);
    return finished;
}

static void *work(void *context)
{
    struct job *job = context;
    struct runner *runner = job->runner;
    const struct runner_request *request = runner->request;
    const GPtrArray *left = request->state->left;
    struct worker *worker = worker_new(request->settings, request->budget, request->stop);

    for (size_t i; may_start_more(request) && (i = runner->next++) < left->len;) {
        struct attempt *attempt = worker_run(worker, left->pdata[i], &job->failure);
        struct record_of_run *record = attempt && !attempt_was_given_up(attempt)
                                           ? record_new(request->settings, attempt)
                                           : NULL;
        if (!attempt)
            eventfd_write(request->stop, 1);
        attempt_free(attempt);
        if (record)
            hand_over(runner, record);
    }
    worker_free(worker);
    hand_over(runner, NULL);
    return NULL;
}

static void add_line(struct runner *runner, struct record_of_run *record)
{
    g_autofree char *line = json_to_text(record->json);
    g_string_append_c(g_string_append(runner->lines, line), '\n');
    record_free(record);
}

/* Adds the undecided records whose condition has taken hold, or at the end all of them. */
static void decide(struct runner *runner, bool is_end)
{
    for (guint i = runner->undecided->len; i-- > 0;) {
        struct record_of_run *record = runner->undecided->pdata[i];
        bool took_hold = runner->took_hold[record->run->perturbation.condition];
        if (!took_hold && is_end)
            record_exclude_as_untouched(record);
        if (took_hold || is_end)
            add_line(runner, g_ptr_array_steal_index_fast(runner->undecided, i));
    }
}

static void take_record(struct runner *runner, struct record_of_run *record)
{
    const struct runner_request *request = runner->request;
    enum condition condition = record->run->perturbation.condition;
    bool *warned =
        &runner->warned[record->trouble][record->trouble == TROUBLE_UNTOUCHED ? condition : 0];

    if (record->warning && !*warned)
        request->on_warning(request->context, record->run, record->warning);
    *warned = true;
    runner->ended++;
    runner->took_hold[condition] |= record->touched;
    if (record->undecided)
        g_ptr_array_add(runner->undecided, record);
    else
        add_line(runner, record);
}

static bool commit(struct runner *runner, struct committer *committer, struct error *err)
{
    const struct runner_request *request = runner->request;

    decide(runner, runner->ended == request->state->left->len);
    for (int attempts = 0; runner->lines->len > 0 && !batch_store(committer, runner->lines, err);) {
        if (!batch_outage_may_pass(err, &attempts))
            return false;
    }
    request->on_progress(request->context, runner->ended, runner->lines->len > 0);
    g_string_truncate(runner->lines, 0);
    return true;
}

/* The runs that end during one commit share the next. */
static bool store_until_done(struct runner *runner, size_t jobs, struct error *err)
{
    struct committer *committer = committer_start(runner->request->store);
    bool sound = true;

    while (jobs > 0) {
        for (GQueue finished = await_finished(runner); finished.length > 0;) {
            struct record_of_run *record = g_queue_pop_head(&finished);
            if (record)
                take_record(runner, record);
            else
                jobs--;
        }
        sound = sound && commit(runner, committer, err);
        if (!sound)
            eventfd_write(runner->request->stop, 1);
    }
    committer_stop(committer);
    return sound;
}

bool runner_run(const struct runner_request *request, struct error *err)
{
    g_autoptr(GPtrArray) undecided = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
    g_autoptr(GString) lines = g_string_new(NULL);
    struct runner runner = {request, .lock = PTHREAD_MUTEX_INITIALIZER,
                            .news = eventfd(0, EFD_CLOEXEC), .undecided = undecided,
                            .lines = lines};
    size_t count = MIN(request->jobs, request->state->left->len);
    g_autofree struct job *jobs = g_new0(struct job, count);

    for (int c = 0; c < CONDITION_COUNT; c++)
        runner.took_hold[c] = request->state->conditions[c].touched > 0;
    /* GLib looks this up on first use, under a lock that ThreadSanitizer cannot see. */
    (void)g_get_tmp_dir();
    for (size_t i = 0; i < count; i++) {
        jobs[i].runner = &runner;
        if (pthread_create(&jobs[i].thread, NULL, work, &jobs[i]) != 0)
            g_error("cannot start a thread");
    }
    bool done = store_until_done(&runner, count, err);
    for (size_t i = 0; i < count; i++) {
        pthread_join(jobs[i].thread, NULL);
        if (done && jobs[i].failure.kind != ERR_NONE) {
            *err = jobs[i].failure;
            done = false;
        }
    }
    close(runner.news);
    return done;
}
