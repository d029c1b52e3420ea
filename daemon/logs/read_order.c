#include "daemon/logs/read_order.h"

#include <glib.h>
#include <pthread.h>

#include "daemon/base/parallel.h"

/* The sink of one source. */
struct ordered_sink {
    struct sink sink; /* first, so that a sink can be cast to this */
    struct read_order *order;
    struct source source; /* owns its name, which is NULL if no source began */
    bool has_begun, finished;
};

struct read_order {
    source_reader *read;
    void *context;
    struct sink *sink;
    pthread_mutex_t lock;
    pthread_cond_t moved_on;
    struct ordered_sink *current, *end;
    struct error failure;
};

static bool has_failed(const struct read_order *order)
{
    return order->failure.kind != ERR_NONE;
}

static void begin_source(struct ordered_sink *ordered)
{
    struct read_order *order = ordered->order;
    struct error err;

    ordered->has_begun = true;
    if (!has_failed(order) && !order->sink->begin(order->sink, &ordered->source, &err))
        order->failure = err;
}

static void end_source(struct ordered_sink *ordered)
{
    struct read_order *order = ordered->order;
    struct error err;

    if (!ordered->source.name)
        return;
    if (!ordered->has_begun)
        begin_source(ordered);
    if (!has_failed(order) && !order->sink->end(order->sink, &ordered->source, &err))
        order->failure = err;
}

static void await_earlier(struct sink *sink)
{
    struct ordered_sink *ordered = (struct ordered_sink *)sink;
    struct read_order *order = ordered->order;

    if (ordered->has_begun)
        return;
    pthread_mutex_lock(&order->lock);
    while (order->current != ordered)
        pthread_cond_wait(&order->moved_on, &order->lock);
    begin_source(ordered);
    pthread_mutex_unlock(&order->lock);
}

/* The real sink, or NULL if it has failed. */
static struct sink *real_sink(struct sink *sink, struct error *err)
{
    const struct read_order *order = ((struct ordered_sink *)sink)->order;

    await_earlier(sink);
    if (!has_failed(order))
        return order->sink;
    *err = order->failure;
    return NULL;
}

static bool on_run(struct sink *sink, const struct run *run, uint64_t line, struct error *err)
{
    struct sink *real = real_sink(sink, err);
    return real && real->run(real, run, line, err);
}

static bool on_record(struct sink *sink, const void *record, uint64_t line, struct error *err)
{
    struct sink *real = real_sink(sink, err);
    return real && real->record(real, record, line, err);
}

static bool on_reject(struct sink *sink, const struct reject *reject, struct error *err)
{
    struct sink *real = real_sink(sink, err);
    return real && real->reject(real, reject, err);
}

static bool on_spans(struct sink *sink, const struct span_group *group, struct error *err)
{
    struct sink *real = real_sink(sink, err);
    return real && real->spans(real, group, err);
}

static void on_notice(struct sink *sink, const char *text)
{
    struct error ignored;
    struct sink *real = real_sink(sink, &ignored);
    if (real)
        real->notice(real, text);
}

/* Neither a beginning nor an end waits, so that companion files hold no thread up. */
static bool note_source(struct sink *sink, const struct source *source, struct error *err)
{
    struct ordered_sink *ordered = (struct ordered_sink *)sink;
    const char *name = ordered->source.name ? ordered->source.name : g_strdup(source->name);

    (void)err;
    ordered->source = *source;
    ordered->source.name = name;
    return true;
}

/* Jobs start in the order of their indexes, so some thread always has the current source. */
static bool read_one(size_t index, size_t worker, void *context, struct error *err)
{
    struct ordered_sink *ordered = (struct ordered_sink *)context + index;
    struct read_order *order = ordered->order;
    bool read = order->read(index, &ordered->sink, order->context, err);

    (void)worker;
    pthread_mutex_lock(&order->lock);
    if (!read)
        order->failure = *err;
    ordered->finished = true;
    while (order->current != order->end && order->current->finished)
        end_source(order->current++);
    bool go_on = !has_failed(order);
    if (!go_on)
        *err = order->failure;
    pthread_cond_broadcast(&order->moved_on);
    pthread_mutex_unlock(&order->lock);
    return go_on;
}

bool read_in_order(size_t count, source_reader *read, void *context, struct sink *sink,
                   struct error *err)
{
    g_autofree struct ordered_sink *all = g_new(struct ordered_sink, count);
    struct read_order order = {
        .read = read,
        .context = context,
        .sink = sink,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .moved_on = PTHREAD_COND_INITIALIZER,
        .current = all,
        .end = all + count,
    };
    for (size_t i = 0; i < count; i++)
        all[i] = (struct ordered_sink){
            {note_source, on_run, on_reject, on_notice, note_source, .inventory = sink->inventory,
             .await_earlier = await_earlier, .record = on_record,
             .spans = sink->spans ? on_spans : NULL},
            &order,
        };
    bool done = parallel_for(count, read_one, all, err);
    for (size_t i = 0; i < count; i++)
        g_free((char *)all[i].source.name);
    return done;
}
