#include "daemon/analysis/builds/events.h"

#include "daemon/analysis/builds/event_text.h"
#include "daemon/analysis/stored/boards.h"
#include "daemon/analysis/stored/layouts.h"
#include "daemon/base/digest.h"
#include "embedded.h"

const struct event *event_load(PGconn *db, int64_t number, struct arena *arena, struct error *err)
{
    struct event *event = ARENA_ARRAY(arena, struct event, 1);
    g_autoptr(PGresult) row =
        db_query_binary(db, sql_builds_load_event, DB_ARGS(DB_INTEGER(number)), NULL, err);

    if (row && PQntuples(row) == 0) {
        error_set(err, ERR_DATABASE, "there is no event %lld", (long long)number);
        return NULL;
    }
    return row && stored_decode(layout_event, event, row, 0, 0, arena, err) ? event : NULL;
}

static struct event event_of(const struct event_writer *writer, enum event_kind kind)
{
    return (struct event){.kind = kind, .benchmark = writer->benchmark, .agent = writer->agent};
}

/* `what` and `which` tell it from the result's other events. */
static bool raise_event(struct event_writer *writer, struct event *event, const char *what,
                        const char *which, struct error *err)
{
    json_auto_t *identity = json_pack("[ssss]", writer->benchmark, writer->agent, what, which);
    g_autofree char *id = digest_json_uuid(identity);

    event->id = id;
    if (writer->published)
        event_add_labels(event, writer->published, writer->arena);
    g_autoptr(GBytes) bytes = codec_encode(layout_event, event);
    g_autoptr(PGresult) stored = db_query_binary(writer->db, sql_builds_raise_event, DB_NO_ARGS,
                                                 (GBytes *[]){bytes, NULL}, err);
    event->id = NULL;
    writer->changed |= stored && PQntuples(stored) > 0;
    return stored != NULL;
}

bool events_raise_new(struct event_writer *writer, struct error *err)
{
    struct event event = event_of(writer, EVENT_NEW);
    if (!writer->published)
        return true;
    event_word_new(&event, writer->published, writer->arena);
    return raise_event(writer, &event, "new", "", err);
}

bool events_raise_build(struct event_writer *writer, const struct build *build, struct error *err)
{
    const struct build_change *change = &build->change;
    struct event event =
        event_of(writer, change->critical_runs > 0 ? EVENT_CRITICAL : EVENT_CHANGE);

    event.build = build->name;
    event.verdict = change->critical_runs > 0 ? VERDICT_WORSE : change->verdict;
    if (event.verdict == VERDICT_INCONCLUSIVE)
        return true;
    for (size_t i = 0; event.verdict == change->verdict && i < change->move_count; i++)
        event.moves[event.move_count++] = change->moves[i];
    event_word_build(&event, build, writer->arena);
    return raise_event(writer, &event, verdict_names[event.verdict], build->name, err);
}

bool events_raise_retraction(struct event_writer *writer, const char *number, bool undone,
                             struct error *err)
{
    struct event event = event_of(writer, EVENT_RETRACTION);
    event_word_retraction(&event, number, undone, writer->arena);
    return raise_event(writer, &event, undone ? "undone" : "retracted", number, err);
}

static void add_if_apart(struct event *event, const struct result *earlier,
                         const struct result *later, enum metric metric)
{
    const struct estimate *a = &earlier->metrics[metric], *b = &later->metrics[metric];
    bool rose = b->low > a->high, fell = b->high < a->low;

    if (!(rose || fell) ||
        (metric == METRIC_RELIABILITY && !(result_is_ranked(earlier) && result_is_ranked(later))))
        return;
    enum verdict verdict =
        rose == (metric_catalog[metric].better == BETTER_HIGHER) ? VERDICT_BETTER : VERDICT_WORSE;
    event->moves[event->move_count++] =
        (struct metric_move){metric, verdict, false, a->value, b->value, NAN, NAN, b->tasks};
    if (event->verdict != VERDICT_WORSE)
        event->verdict = verdict;
}

/* Figures are held against the same earlier ones until the runs have doubled, so that a change in
 * small steps shows too. Other tasks, or fewer runs, say nothing of the agent. */
bool events_raise_figures(struct event_writer *writer, struct builds builds,
                          const struct result **earlier, struct error *err)
{
    const struct result *before = *earlier, *now = writer->published;
    struct event event = event_of(writer, EVENT_FIGURES);

    *earlier = now;
    if (!before || !now || builds.count == 0 || now->tasks != before->tasks ||
        now->runs.total < before->runs.total)
        return true;
    bool has_grown = metric_set_size(&now->components) > metric_set_size(&before->components);
    if (!has_grown && builds.count > 1)
        return true;
    for (size_t i = 0; i < WATCHED_COUNT; i++)
        add_if_apart(&event, before, now, watched_metrics[i]);
    if (event.move_count == 0) {
        if (!has_grown && now->runs.total < 2 * before->runs.total)
            *earlier = before;
        return true;
    }
    event.build = builds.items[builds.count - 1].name;
    event_word_figures(&event, before, now, writer->arena);
    return raise_event(writer, &event, verdict_names[event.verdict], event.build, err);
}

bool events_withdraw(struct event_writer *writer, const char *since, struct error *err)
{
    struct event stub = event_of(writer, EVENT_RETRACTION);
    event_word_withdrawn(&stub, writer->arena);
    writer->changed = true;
    return db_run(writer->db, sql_builds_withdraw_events,
                  DB_ARGS(writer->benchmark, writer->agent, since, stub.title, stub.summary), err);
}
