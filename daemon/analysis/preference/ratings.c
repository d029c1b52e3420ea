#include "daemon/analysis/preference/ratings.h"

#include "daemon/analysis/number_text.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/analysis/stored/boards.h"
#include "daemon/analysis/stored/layouts.h"
#include "daemon/base/text.h"
#include "daemon/store/each_row.h"
#include "daemon/store/wire.h"
#include "embedded.h"

static bool take_vote(const PGresult *row, void *tally, struct error *err)
{
    enum { FIRST, SECOND, WINNER, SWAPPED_WINNER, FIRST_LENGTH, SECOND_LENGTH, TASK, ID };

    (void)err;
    tally_add(tally, &(struct vote){
                         .first = wire_text(row, 0, FIRST),
                         .second = wire_text(row, 0, SECOND),
                         .winner = wire_integer(row, 0, WINNER, 0),
                         .swapped_winner = wire_integer(row, 0, SWAPPED_WINNER, 0),
                         .first_length = wire_float8(row, 0, FIRST_LENGTH),
                         .second_length = wire_float8(row, 0, SECOND_LENGTH),
                         .task = wire_text(row, 0, TASK),
                         .id = wire_text(row, 0, ID),
                     });
    return true;
}

bool ratings_compute(PGconn *db, const struct vote_query *query, struct preferences *out,
                     struct arena *arena, struct error *err)
{
    struct method method;

    if (!method_from_section(query->method_section, &method, err))
        return false;
    struct bootstrap *bootstrap = bootstrap_new(query->benchmark, &method);
    struct tally *tally = tally_new(bootstrap);
    bool read = db_each_row(db, sql_votes_each, DB_ARGS(query->benchmark, query->judge), take_vote,
                            tally, err);
    if (read) {
        *out = tally_finish(tally);
        codec_keep(layout_preferences, out, arena);
    }
    tally_free(tally);
    bootstrap_free(bootstrap);
    return read;
}

bool ratings_load(PGconn *db, const char *benchmark, struct preferences *out, struct arena *arena,
                  struct error *err)
{
    g_autoptr(PGresult) row =
        db_query_binary(db, sql_votes_load_ratings, DB_ARGS(benchmark), NULL, err);

    *out = (struct preferences){0};
    return row &&
           (PQntuples(row) == 0 || stored_decode(layout_preferences, out, row, 0, 0, arena, err));
}

#define NOTE(...) g_ptr_array_add(notes, (char *)arena_printf(arena, __VA_ARGS__))

static void note_bias(GPtrArray *notes, const struct estimate *chance, const char *bias,
                      const char *const answers[2], struct arena *arena)
{
    bool is_enough = chance->tasks >= METHOD_MIN_TASKS;
    const char *favoured = !is_enough           ? NULL
                           : chance->low > 0.5  ? answers[0]
                           : chance->high < 0.5 ? answers[1]
                                                : NULL;

    if (chance->unmeasured)
        NOTE("A bias for %s is not measured: %s.", bias, chance->unmeasured);
    else
        NOTE("%s: between equal agents, the %s answer wins with a chance of %s (%s).",
             favoured ? arena_printf(arena, "The judges surely favour the %s answer", favoured)
                      : arena_printf(arena, "No bias for %s is sure", bias),
             answers[0], number_share(chance->value, NUMBER_PLAIN).text,
             number_interval(chance, 3, NUMBER_PLAIN).text);
}

const char *const *ratings_notes(const struct preferences *preferences, struct arena *arena)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    size_t unrated = 0, thin = 0;

    for (size_t a = 0; a < preferences->agent_count; a++) {
        const struct estimate *rating = &preferences->agents[a].rating;
        unrated += rating->unmeasured != NULL;
        thin += !rating->unmeasured && rating->tasks < METHOD_MIN_TASKS;
    }
    if (unrated)
        NOTE("The votes do not connect all agents by wins and losses, so %zu of the %zu ha%s no "
             "rating, and the ranks leave %s out.",
             unrated, preferences->agent_count, unrated == 1 ? "s" : "ve",
             unrated == 1 ? "it" : "them");
    if (thin)
        NOTE("No lead is sure for the %zu agent%s with votes on fewer than %d tasks.", thin,
             text_plural((double)thin), METHOD_MIN_TASKS);
    if (unrated < preferences->agent_count) {
        note_bias(notes, &preferences->position_bias, "position",
                  (const char *[]){"first", "second"}, arena);
        note_bias(notes, &preferences->length_bias, "length", (const char *[]){"longer", "shorter"},
                  arena);
    }
    if (preferences->swapped)
        NOTE("Asked in both orders, the judges kept their verdict in %zu of %zu votes. The others "
             "count as ties.",
             preferences->steadfast, preferences->swapped);
    if (preferences->set_apart)
        NOTE("Votes set apart for a judge's error, or for having one agent on both sides: %zu.",
             preferences->set_apart);
    return arena_texts(arena, notes);
}
