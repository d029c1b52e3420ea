#include "daemon/logs/read_order.h"

#include <pthread.h>

#include "daemon/base/parallel.h"

/* The sink of one source. */
struct turn {
    struct sink sink; /* first, so that a sink is its turn */
    struct turns *turns;
    struct source source; /* owns its name, which is NULL if no source began */
    bool has_come, finished;
};

struct turns {
    source_reader *read;
    void *context;
    struct sink *sink;
    pthread_mutex_t lock;
    pthread_cond_t moved_on;
    struct turn *current, *end;
    struct error failure;
};

static bool has_failed(const struct turns *turns)
{
    return turns->failure.kind != ERR_NONE;
}

static void begin_source(struct turn *turn)
{
    struct turns *turns = turn->turns;
    struct error err;

    turn->has_come = true;
    if (!has_failed(turns) && !turns->sink->begin(turns->sink, &turn->source, &err))
        turns->failure = err;
}

static void end_source(struct turn *turn)
{
    struct turns *turns = turn->turns;
    struct error err;

    if (!turn->source.name)
        return;
    if (!turn->has_come)
        begin_source(turn);
    if (!has_failed(turns) && !turns->sink->end(turns->sink, &turn->source, &err))
        turns->failure = err;
}

static void await_turn(struct sink *sink)
{
    struct turn *turn = (struct turn *)sink;
    struct turns *turns = turn->turns;

    if (turn->has_come)
        return;
    pthread_mutex_lock(&turns->lock);
    while (turns->current != turn)
        pthread_cond_wait(&turns->moved_on, &turns->lock);
    begin_source(turn);
    pthread_mutex_unlock(&turns->lock);
}

/* The real sink, or NULL if it has failed. */
static struct sink *take_turn(struct sink *sink, struct error *err)
{
    const struct turns *turns = ((struct turn *)sink)->turns;

    await_turn(sink);
    if (!has_failed(turns))
        return turns->sink;
    *err = turns->failure;
    return NULL;
}

static bool on_run(struct sink *sink, const struct run *run, uint64_t line, struct error *err)
{
    struct sink *real = take_turn(sink, err);
    return real && real->run(real, run, line, err);
}

static bool on_reject(struct sink *sink, const struct reject *reject, struct error *err)
{
    struct sink *real = take_turn(sink, err);
    return real && real->reject(real, reject, err);
}

static void on_notice(struct sink *sink, const char *text)
{
    struct error ignored;
    struct sink *real = take_turn(sink, &ignored);
    if (real)
        real->notice(real, text);
}

/* Neither a beginning nor an end waits, so that companion files hold no thread up. */
static bool note_source(struct sink *sink, const struct source *source, struct error *err)
{
    struct turn *turn = (struct turn *)sink;
    const char *name = turn->source.name ? turn->source.name : g_strdup(source->name);

    (void)err;
    turn->source = *source;
    turn->source.name = name;
    return true;
}

/* Jobs start in the order of their indexes, so the current turn is always some thread's. */
static bool read_one(size_t index, size_t worker, void *context, struct error *err)
{
    struct turn *turn = (struct turn *)context + index;
    struct turns *turns = turn->turns;
    bool read = turns->read(index, &turn->sink, turns->context, err);

    (void)worker;
    pthread_mutex_lock(&turns->lock);
    if (!read)
        turns->failure = *err;
    turn->finished = true;
    while (turns->current != turns->end && turns->current->finished)
        end_source(turns->current++);
    bool go_on = !has_failed(turns);
    if (!go_on)
        *err = turns->failure;
    pthread_cond_broadcast(&turns->moved_on);
    pthread_mutex_unlock(&turns->lock);
    return go_on;
}

bool read_in_turns(size_t count, source_reader *read, void *context, struct sink *sink,
                   struct error *err)
{
    g_autofree struct turn *all = g_new(struct turn, count);
    struct turns turns = {
        .read = read,
        .context = context,
        .sink = sink,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .moved_on = PTHREAD_COND_INITIALIZER,
        .current = all,
        .end = all + count,
    };
    for (size_t i = 0; i < count; i++)
        all[i] = (struct turn){
            {note_source, on_run, on_reject, on_notice, note_source, .await_turn = await_turn},
            &turns,
        };
    bool done = parallel_for(count, read_one, all, err);
    for (size_t i = 0; i < count; i++)
        g_free((char *)all[i].source.name);
    return done;
}
