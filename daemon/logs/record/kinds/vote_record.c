#include "daemon/logs/record/kinds/vote_record.h"

#include <string.h>

#include "daemon/base/digest.h"
#include "daemon/logs/limits.h"
#include "daemon/logs/record/fields/run_fields.h"
#include "daemon/logs/record/pattern.h"

enum field {
    FIRST,
    SECOND,
    WINNER,
    SWAPPED_WINNER,
    TASK,
    TURN,
    ID,
    JUDGE,
    BATCH,
    BENCHMARK,
    TIME,
    FIRST_LENGTH,
    SECOND_LENGTH,
    FIRST_ANSWER,
    SECOND_ANSWER,
    FIELD_COUNT
};

/* The spellings of each field in turn, with "" between the fields. Where a record has several of
 * one field, the earlier counts. */
/* clang-format off */
static const char *const spellings[] = {
    "first", "model_a", "model_1", "agent_a", "left", "",
    "second", "model_b", "model_2", "agent_b", "right", "",
    "winner", "g1_winner", "",
    "swapped_winner", "g2_winner", "",
    "task", "question_id", "prompt_id", "prompt", "",
    "turn", "",
    "id", "",
    "judge", "judge_model", "worker", "voter", "annotator", "",
    "batch", "",
    "benchmark", "",
    "finished_at", "tstamp", "timestamp", "",
    "first_length", "length_a", "length_1", "left_length", "",
    "second_length", "length_b", "length_2", "right_length", "",
    "first_answer", "answer_a", "answer_1", "response_a", "",
    "second_answer", "answer_b", "answer_2", "response_b", NULL,
};
/* clang-format on */
static const char *const lengths[] = {"first_length", "length_a",      "length_1",
                                      "left_length",  "second_length", "length_b",
                                      "length_2",     "right_length",  NULL};

struct spelling_place {
    enum field field; /* FIELD_COUNT for a name that is none */
    size_t at;
};

static struct spelling_place find_spelling(const char *name)
{
    struct spelling_place place = {0};

    for (; spellings[place.at]; place.at++) {
        place.field += !*spellings[place.at];
        if (*name && *name == *spellings[place.at] && g_str_equal(name, spellings[place.at]))
            return place;
    }
    return (struct spelling_place){FIELD_COUNT};
}

static char *column_field(const char *column)
{
    g_autofree char *plain = run_field_plain_name(column);
    return find_spelling(plain).field == FIELD_COUNT ? NULL : g_steal_pointer(&plain);
}

static bool is_header(const GPtrArray *columns)
{
    bool has[FIELD_COUNT + 1] = {0};

    for (guint i = 0; i < columns->len; i++)
        has[find_spelling(columns->pdata[i] ?: "").field] = true;
    return has[FIRST] && has[SECOND] && has[WINNER];
}

/* A record's value for each field, and where in `spellings` its name is. */
struct given {
    struct validator *validator;
    const json_t *values[FIELD_COUNT];
    size_t at[FIELD_COUNT];
};

static void sort_members(struct given *given, json_t *record)
{
    const char *name;
    const json_t *value;

    json_object_foreach (record, name, value) {
        struct spelling_place place = find_spelling(name);
        if (place.field == FIELD_COUNT || value_absent(value) ||
            (given->values[place.field] && given->at[place.field] < place.at))
            continue;
        given->values[place.field] = value;
        given->at[place.field] = place.at;
    }
}

static bool fail_in(const struct given *given, enum field field, struct error *err)
{
    given->validator->field = spellings[given->at[field]];
    return error_wrap(err, "%s", given->validator->field);
}

/* FastChat's judge is a model and a prompt. A task may be a whole prompt, of which only a digest is
 * kept when it is too long for a name. */
static bool take_name(const struct given *given, enum field field, const char **name,
                      struct error *err)
{
    const json_t *value = given->values[field];

    if (field == TASK && json_string_length(value) > LIMIT_NAME_BYTES) {
        *name = validator_keep(given->validator, digest_json(value));
        return true;
    }
    if (field == JUDGE && json_is_array(value))
        value = json_array_get(value, 0);
    return validate_name(given->validator, value, name, err) || fail_in(given, field, err);
}

/* An agent whose name is typed in two ways would have its votes split. */
static void compare_name(struct validator *validator, const char *agent)
{
    validator->run = (struct run){.agent = agent, .benchmark = "", .task = ""};
    validator_compare_names(validator);
}

static bool take_names(const struct given *given, struct vote *vote, struct error *err)
{
    const char **names[FIELD_COUNT] = {[FIRST] = &vote->first, [SECOND] = &vote->second,
                                       [TASK] = &vote->task,   [TURN] = &vote->turn,
                                       [ID] = &vote->id,       [JUDGE] = &vote->judge,
                                       [BATCH] = &vote->batch, [BENCHMARK] = &vote->benchmark};

    for (enum field field = 0; field < FIELD_COUNT; field++) {
        if (names[field] && !take_name(given, field, names[field], err))
            return false;
    }
    vote->benchmark = given->validator->options->benchmark ?: vote->benchmark;
    vote->batch = given->validator->options->batch ?: vote->batch;
    if (!vote->first || !vote->second)
        return error_set(
            err, ERR_INPUT,
            "the vote does not name two agents, as left and right, model_a and model_b, "
            "or model_1 and model_2");
    compare_name(given->validator, vote->first);
    compare_name(given->validator, vote->second);
    return true;
}

/* A letter is no place where it may be the name of an agent, even of one outside this vote. */
static enum winner winner_named(const char *word, const struct vote *vote)
{
    static const char *const firsts[] = {"left", "model_a", "model_1", "first", "agent_a", NULL};
    static const char *const seconds[] = {"right", "model_b", "model_2", "second", "agent_b", NULL};
    static struct pattern tie = {"^(?:tie|draw|both_?bad)(?:_.*)?$"};
    bool takes_letters = vote->first[1] && vote->second[1];

    if (g_str_equal(word, vote->first) || g_str_equal(word, vote->second))
        return g_str_equal(word, vote->first) ? WINNER_FIRST : WINNER_SECOND;
    g_autofree char *plain = run_field_plain_name(word);
    if (g_strv_contains(firsts, plain) || (takes_letters && g_str_equal(plain, "a")))
        return WINNER_FIRST;
    if (g_strv_contains(seconds, plain) || (takes_letters && g_str_equal(plain, "b")))
        return WINNER_SECOND;
    if (g_str_equal(plain, "tie") || pattern_matches(&tie, plain))
        return WINNER_TIE;
    return g_str_equal(plain, "error") ? WINNER_ERROR : WINNER_NONE;
}

static bool take_winner(const struct given *given, enum field field, const struct vote *vote,
                        enum winner *winner, struct error *err)
{
    const char *word;

    if (!take_name(given, field, &word, err))
        return false;
    *winner = word ? winner_named(word, vote) : WINNER_NONE;
    if (*winner || !word)
        return *winner || field != WINNER || error_set(err, ERR_INPUT, "winner: missing");
    value_unexpected(given->values[field],
                     "left, right, model_a, model_b, model_1, model_2, tie, error or one of the "
                     "two agents",
                     err);
    return fail_in(given, field, err);
}

static bool take_length(const struct given *given, enum field field, enum field answer,
                        double *length, struct error *err)
{
    const char *text = json_string_value(given->values[answer]);
    const json_t *value = given->values[field];

    *length = text ? (double)g_utf8_strlen(text, -1) : NAN;
    if (!value || (value_number(value, given->validator->spelling, length, err) && *length >= 0))
        return true;
    value_unexpected(value, "a number from 0 up", err);
    return fail_in(given, field, err);
}

static bool validate(struct validator *validator, json_t *record, void *out, struct error *err)
{
    struct given given = {validator};
    struct vote *vote = out;

    *vote = (struct vote){.time = RUN_NO_TIME};
    validator->field = NULL;
    sort_members(&given, record);
    return take_names(&given, vote, err) && take_winner(&given, WINNER, vote, &vote->winner, err) &&
           take_winner(&given, SWAPPED_WINNER, vote, &vote->swapped_winner, err) &&
           take_length(&given, FIRST_LENGTH, FIRST_ANSWER, &vote->first_length, err) &&
           take_length(&given, SECOND_LENGTH, SECOND_ANSWER, &vote->second_length, err) &&
           (!given.values[TIME] ||
            value_time(given.values[TIME], validator->spelling, &vote->time, err) ||
            fail_in(&given, TIME, err));
}

const struct record_kind vote_kind = {
    .plural = "votes",
    .members = spellings,
    .numbers = lengths,
    .column_field = column_field,
    .is_header = is_header,
    .lacks_header = "none has the columns left, right and winner, or model_a, model_b and winner; "
                    "give other names with --field, as in --field first=COLUMN",
    .reads_directories = true,
    .validate = validate,
    .size = sizeof(struct vote),
};
