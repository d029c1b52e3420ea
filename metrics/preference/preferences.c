#include "metrics/preference/preferences.h"

#include <math.h>
#include <stdlib.h>

#include "metrics/bootstrap/interval.h"
#include "metrics/order.h"
#include "metrics/preference/ranks.h"
#include "metrics/seed.h"

#define MEAN_RATING 1000
#define POINTS_PER_LOG (400 / G_LN10)
#define NO_UNIT 0

/* What is kept of a vote. It has no padding, so that its bytes can order it. */
struct ballot {
    uint64_t unit;
    uint32_t first, second; /* places in tally.agents */
    int16_t winner, swapped_winner;
    int32_t longer; /* as in struct game */
};

struct tally {
    const struct bootstrap *bootstrap;
    GArray *ballots, *agents;
    GHashTable *places; /* each agent's name to its place, plus 1 */
    struct preferences counts;
};

struct tally *tally_new(const struct bootstrap *bootstrap)
{
    struct tally *tally = g_new(struct tally, 1);
    *tally = (struct tally){bootstrap, g_array_new(false, false, sizeof(struct ballot)),
                            g_array_new(false, false, sizeof(struct rated_agent)),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return tally;
}

void tally_free(struct tally *tally)
{
    g_array_unref(tally->ballots);
    g_array_unref(tally->agents);
    g_hash_table_unref(tally->places);
    g_free(tally);
}

static struct rated_agent *agent_at(const struct tally *tally, size_t place)
{
    return &g_array_index(tally->agents, struct rated_agent, place);
}

static uint32_t place_of(struct tally *tally, const char *name)
{
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(tally->places, name));

    if (number == 0) {
        struct rated_agent agent = {g_strdup(name), .strength = NAN};
        number = g_array_append_val(tally->agents, agent)->len;
        g_hash_table_insert(tally->places, (char *)agent.agent, GUINT_TO_POINTER(number));
    }
    return number - 1;
}

/* Two verdicts that differ are a tie. */
static enum winner verdict_of(const struct ballot *ballot)
{
    return !ballot->swapped_winner || ballot->swapped_winner == ballot->winner ? ballot->winner
                                                                               : WINNER_TIE;
}

static void count_ballot(struct tally *tally, const struct ballot *ballot)
{
    struct rated_agent *first = agent_at(tally, ballot->first);
    struct rated_agent *second = agent_at(tally, ballot->second);
    struct preferences *counts = &tally->counts;

    counts->votes++;
    counts->swapped += ballot->swapped_winner != WINNER_NONE;
    counts->steadfast += ballot->swapped_winner == ballot->winner;
    if (verdict_of(ballot) == WINNER_FIRST)
        counts->first_wins++, first->wins++, second->losses++;
    else if (verdict_of(ballot) == WINNER_SECOND)
        counts->second_wins++, first->losses++, second->wins++;
    else
        counts->ties++, first->ties++, second->ties++;
}

/* Votes with one id and no task are on one pair of answers. */
void tally_add(struct tally *tally, const struct vote *vote)
{
    const char *unit = vote->task ?: vote->id;

    if (vote->winner == WINNER_ERROR || vote->swapped_winner == WINNER_ERROR ||
        g_str_equal(vote->first, vote->second)) {
        tally->counts.set_apart++;
        return;
    }
    struct ballot ballot = {
        .unit = unit ? bootstrap_unit(tally->bootstrap, unit, false) : NO_UNIT,
        .winner = (int16_t)vote->winner,
        .swapped_winner = (int16_t)vote->swapped_winner,
        .longer = COMPARE(vote->first_length, vote->second_length),
    };
    ballot.first = place_of(tally, vote->first);
    ballot.second = place_of(tally, vote->second);
    g_array_append_val(tally->ballots, ballot);
    count_ballot(tally, &ballot);
}

static int by_name(const void *one, const void *other)
{
    return strcmp(((const struct rated_agent *)one)->agent,
                  ((const struct rated_agent *)other)->agent);
}

static int by_unit(const void *one, const void *other)
{
    const struct ballot *a = one, *b = other;
    return a->unit != b->unit ? (a->unit > b->unit ? 1 : -1) : memcmp(a, b, sizeof *a);
}

/* Leaves no trace of the order in which the votes came, and gives each of them a unit. */
static void put_in_order(struct tally *tally)
{
    struct ballot *ballots = (struct ballot *)tally->ballots->data;
    g_autofree uint32_t *moved_to = g_new(uint32_t, tally->agents->len);

    g_array_sort(tally->agents, by_name);
    for (uint32_t a = 0; a < tally->agents->len; a++)
        moved_to[place_of(tally, agent_at(tally, a)->agent)] = a;
    for (size_t i = 0; i < tally->ballots->len; i++) {
        ballots[i].first = moved_to[ballots[i].first];
        ballots[i].second = moved_to[ballots[i].second];
    }
    g_array_sort(tally->ballots, by_unit);
    for (size_t i = 0; i < tally->ballots->len; i++) {
        if (ballots[i].unit == NO_UNIT)
            ballots[i].unit = seed_with_number(bootstrap_unit(tally->bootstrap, "", false), i);
        tally->counts.tasks += i == 0 || ballots[i].unit != ballots[i - 1].unit;
    }
}

static void choose_rated(const struct tally *tally)
{
    size_t count = tally->agents->len;

    if (count > PREFERENCE_MAX_AGENTS) {
        for (size_t a = 0; a < count; a++)
            agent_at(tally, a)->rating = estimate_unmeasured("over 1000 agents have votes");
        return;
    }
    g_autofree bool *holds = g_new0(bool, count *count);
    for (size_t i = 0; i < tally->ballots->len; i++) {
        const struct ballot *ballot = &g_array_index(tally->ballots, struct ballot, i);
        holds[ballot->first * count + ballot->second] |= verdict_of(ballot) != WINNER_SECOND;
        holds[ballot->second * count + ballot->first] |= verdict_of(ballot) != WINNER_FIRST;
    }
    ranks_choose_rated(agent_at(tally, 0), count, holds);
}

/* The agents that get a rating. */
struct rated {
    const struct tally *tally;
    struct rated_agent **agents;
    const char **names;
    size_t count;
    uint16_t *places; /* by place in the tally */
};

static float score_of(enum winner winner)
{
    return winner == WINNER_FIRST ? 1 : winner == WINNER_SECOND ? 0 : 0.5F;
}

/* For the biases, a vote that was asked in both orders is two games. The caller unrefs them. */
static GArray *list_games(const struct rated *rated, bool for_biases)
{
    const struct tally *tally = rated->tally;
    GArray *games = g_array_sized_new(false, false, sizeof(struct game), tally->ballots->len);

    for (size_t i = 0; i < tally->ballots->len; i++) {
        const struct ballot *b = &g_array_index(tally->ballots, struct ballot, i);
        if (agent_at(tally, b->first)->rating.unmeasured ||
            agent_at(tally, b->second)->rating.unmeasured)
            continue;
        struct game game = {b->unit, rated->places[b->first], rated->places[b->second],
                            (int8_t)b->longer,
                            score_of(for_biases ? (enum winner)b->winner : verdict_of(b))};
        struct game swapped = {b->unit, game.second, game.first, (int8_t)-game.longer,
                               1 - score_of(b->swapped_winner)};
        g_array_append_val(games, game);
        if (for_biases && b->swapped_winner)
            g_array_append_val(games, swapped);
    }
    return games;
}

/* The units of some games, which are added unit by unit. */
struct unit_count {
    size_t distinct;
    uint64_t last;
    double games, in_last, squares;
};

static void count_game(struct unit_count *count, uint64_t unit)
{
    if (count->distinct == 0 || unit != count->last)
        count->distinct++, count->in_last = 0;
    count->last = unit;
    count->squares += 2 * count->in_last++ + 1;
    count->games++;
}

/* Fewer than there are, where they differ in size. */
static double effective_units(const struct unit_count *count)
{
    return count->games * count->games / count->squares;
}

/* On the scale of log odds. */
static struct estimate estimate_of(const struct fit *fit, size_t parameter,
                                   const struct unit_count *units)
{
    return interval_estimate(&(struct interval_inputs){
        fit->length - 1, fit->series + parameter * fit->length, .min = -INFINITY, .max = INFINITY,
        .units = effective_units(units), .tasks = units->distinct});
}

static struct fit fit_games(const struct rated *rated, const GArray *games, bool fits_biases)
{
    return bradley_terry_fit(&(struct games){(const struct game *)games->data, games->len,
                                             rated->names, rated->count, fits_biases},
                             rated->tally->bootstrap);
}

static void rate_agents(const struct rated *rated)
{
    g_autoptr(GArray) games = list_games(rated, false);
    g_autofree struct unit_count *counts = g_new0(struct unit_count, rated->count);
    g_autofree double *units = g_new(double, rated->count);
    struct fit fit = fit_games(rated, games, false);
    double total = 0;

    for (size_t i = 0; i < games->len; i++) {
        const struct game *game = &g_array_index(games, struct game, i);
        count_game(&counts[game->first], game->unit);
        count_game(&counts[game->second], game->unit);
    }
    for (size_t a = 0; a < rated->count; a++)
        total += exp(fit.series[a * fit.length]);
    for (size_t a = 0; a < rated->count; a++) {
        struct estimate log = estimate_of(&fit, a, &counts[a]);
        units[a] = effective_units(&counts[a]);
        rated->agents[a]->strength = exp(log.value) / total;
        rated->agents[a]->rating = (struct estimate){NULL,
                                                     MEAN_RATING + POINTS_PER_LOG * log.value,
                                                     MEAN_RATING + POINTS_PER_LOG * log.low,
                                                     MEAN_RATING + POINTS_PER_LOG * log.high,
                                                     POINTS_PER_LOG * log.se,
                                                     log.tasks};
    }
    ranks_assign(rated->agents, units, rated->count, &fit);
    g_free(fit.series);
}

static struct estimate estimate_bias(const struct rated *rated, const struct fit *fit,
                                     enum bias bias, const struct unit_count *units)
{
    if (units->distinct == 0)
        return estimate_unmeasured("no vote gives two answers of different lengths");
    if (!fit->tells_bias[bias])
        return estimate_unmeasured("the votes cannot tell it from the agents' strengths, or from "
                                   "the other bias");
    double *series = fit->series + (rated->count + bias) * fit->length;
    for (size_t r = 0; r < fit->length; r++)
        series[r] = 1 / (1 + exp(-series[r]));
    struct estimate chance = estimate_of(fit, rated->count + bias, units);
    chance.low = MAX(chance.low, 0);
    chance.high = MIN(chance.high, 1);
    return chance;
}

static void measure_biases(const struct rated *rated, struct preferences *out)
{
    g_autoptr(GArray) games = list_games(rated, true);
    struct fit fit = fit_games(rated, games, true);
    struct unit_count all = {0}, with_lengths = {0};

    for (size_t i = 0; i < games->len; i++) {
        const struct game *game = &g_array_index(games, struct game, i);
        count_game(&all, game->unit);
        if (game->longer)
            count_game(&with_lengths, game->unit);
    }
    out->position_bias = estimate_bias(rated, &fit, BIAS_POSITION, &all);
    out->length_bias = estimate_bias(rated, &fit, BIAS_LENGTH, &with_lengths);
    g_free(fit.series);
}

static void measure(struct tally *tally)
{
    size_t count = tally->agents->len;
    g_autofree struct rated_agent **agents = g_new(struct rated_agent *, count);
    g_autofree const char **names = g_new(const char *, count);
    g_autofree uint16_t *places = g_new(uint16_t, count);
    struct rated rated = {tally, agents, names, 0, places};

    for (size_t a = 0; a < count; a++) {
        if (agent_at(tally, a)->rating.unmeasured)
            continue;
        places[a] = (uint16_t)rated.count;
        agents[rated.count] = agent_at(tally, a);
        names[rated.count++] = agent_at(tally, a)->agent;
    }
    if (rated.count > 0) {
        rate_agents(&rated);
        measure_biases(&rated, &tally->counts);
    }
}

/* The unrated have rank 0, which wraps round to the end. */
static int by_rank(const void *one, const void *other)
{
    const struct rated_agent *a = one, *b = other;
    return a->rank != b->rank ? (a->rank - 1 > b->rank - 1 ? 1 : -1) : by_name(a, b);
}

struct preferences tally_finish(struct tally *tally)
{
    struct preferences *out = &tally->counts;

    out->position_bias = out->length_bias = estimate_unmeasured("no agent has a rating");
    if (out->votes == 0)
        return *out;
    put_in_order(tally);
    choose_rated(tally);
    measure(tally);
    g_array_sort(tally->agents, by_rank);
    out->agents = agent_at(tally, 0);
    out->agent_count = tally->agents->len;
    return *out;
}
