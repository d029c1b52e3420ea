#include "daemon/store/row.h"

#include <string.h>

#define MICROSECONDS_1970_TO_2000 INT64_C(946684800000000)

enum column {
    TASK,
    GROUP,
    ID,
    BATCH,
    TRIAL,
    CONDITION,
    VARIANT,
    STATUS,
    REASON,
    SUCCESS,
    SCORE,
    CONFIDENCE,
    ABSTAINED,
    FINISHED_AT,
    ACTIONS,
    FAILED_ACTIONS,
    RESOURCE_NAMES,
    RESOURCE_AMOUNTS,
    VIOLATION_CONSTRAINTS,
    VIOLATION_LEVELS,
    VIOLATION_SEVERITIES,
    VIOLATION_EVIDENCE,
    TAG_NAMES,
    TAG_VALUES,
    RUBRIC,
};
G_STATIC_ASSERT(RUBRIC + 1 == ROW_COLUMNS);

/* One member of each struct in a list: a parallel array of the row. */
struct members {
    const char *first;
    size_t stride, count;
};
#define MEMBERS(list, count, member) \
    ((struct members){(count) ? (const char *)&(list)->member : NULL, sizeof *(list), (count)})

static void put_list(GString *out, bool present, enum wire_type type, struct members members)
{
    if (!present) {
        wire_put_null(out);
        return;
    }
    size_t opened = wire_open_array(out, type, members.count);
    for (size_t i = 0; i < members.count; i++) {
        const void *member = members.first + i * members.stride;
        if (type == WIRE_TEXT)
            wire_put_text(out, *(const char *const *)member);
        else
            wire_put_float8(out, *(const double *)member);
    }
    wire_close_array(out, opened);
}

static void put_failed_actions(GString *out, const struct run *run)
{
    size_t failed = 0;
    for (size_t i = 0; i < run->action_count; i++)
        failed += run->actions[i].failed;
    if (!failed) {
        wire_put_null(out);
        return;
    }
    size_t opened = wire_open_array(out, WIRE_INT4, failed);
    for (size_t i = 0; i < run->action_count; i++) {
        if (run->actions[i].failed)
            wire_put_int4(out, (int32_t)i + 1);
    }
    wire_close_array(out, opened);
}

static void put_lists(GString *out, const struct run *run)
{
    size_t resources = run->resource_count, broken = run->violation_count, tags = run->tag_count;

    put_list(out, run->has_actions, WIRE_TEXT, MEMBERS(run->actions, run->action_count, name));
    put_failed_actions(out, run);
    put_list(out, resources, WIRE_TEXT, MEMBERS(run->resources, resources, name));
    put_list(out, resources, WIRE_FLOAT8, MEMBERS(run->resources, resources, amount));
    put_list(out, run->judged, WIRE_TEXT, MEMBERS(run->violations, broken, constraint));
    put_list(out, broken, WIRE_TEXT, MEMBERS(run->violations, broken, level));
    put_list(out, broken, WIRE_FLOAT8, MEMBERS(run->violations, broken, severity));
    put_list(out, broken, WIRE_TEXT, MEMBERS(run->violations, broken, evidence));
    put_list(out, tags, WIRE_TEXT, MEMBERS(run->tags, tags, name));
    put_list(out, tags, WIRE_TEXT, MEMBERS(run->tags, tags, value));
}

static void put_trial(GString *out, const struct run *run)
{
    if (run->trial == RUN_NO_TRIAL)
        wire_put_null(out);
    else
        wire_put_int8(out, run->trial);
}

static void put_finished_at(GString *out, const struct run *run)
{
    if (run->finished_at == RUN_NO_TIME)
        wire_put_null(out);
    else
        wire_put_int8(out, run->finished_at - MICROSECONDS_1970_TO_2000);
}

void row_encode(GString *out, const struct run *run)
{
    wire_put_text(out, run->task);
    wire_put_text(out, run->group);
    wire_put_text(out, run->id);
    wire_put_text(out, run->batch);
    put_trial(out, run);
    wire_put_text(out, condition_names[run->condition]);
    wire_put_text(out, run->variant);
    wire_put_text(out, run_status_names[run->status]);
    wire_put_text(out, run->reason);
    wire_put_bool(out, run->success);
    wire_put_float8(out, run->score);
    wire_put_float8(out, run->confidence);
    if (run->abstained == ABSTENTION_UNKNOWN)
        wire_put_null(out);
    else
        wire_put_bool(out, run->abstained == ABSTENTION_YES);
    put_finished_at(out, run);
    put_lists(out, run);
    wire_put_text(out, run->rubric);
}

struct digest row_identity(GString *scratch, const struct run *run)
{
    g_string_truncate(scratch, 0);
    wire_put_text(scratch, run->task);
    wire_put_text(scratch, condition_names[run->condition]);
    wire_put_text(scratch, run->variant);
    wire_put_text(scratch, run->id);
    if (!run->id) {
        wire_put_text(scratch, run->batch);
        put_trial(scratch, run);
        put_finished_at(scratch, run);
    }
    return digest_of(scratch->str, scratch->len);
}

struct row_lists row_lists_new(void)
{
    return (struct row_lists){
        g_array_new(FALSE, FALSE, sizeof(struct action)),
        g_array_new(FALSE, FALSE, sizeof(struct resource)),
        g_array_new(FALSE, FALSE, sizeof(struct violation)),
        g_array_new(FALSE, FALSE, sizeof(struct tag)),
    };
}

void row_lists_clear(struct row_lists *lists)
{
    g_array_unref(lists->actions);
    g_array_unref(lists->resources);
    g_array_unref(lists->violations);
    g_array_unref(lists->tags);
}

static void *room_for(GArray *list, size_t count)
{
    return g_array_set_size(list, (guint)count)->data;
}

static void decode_actions(const PGresult *result, int row, GArray *list, struct run *run)
{
    struct wire_array names = wire_array(result, row, ACTIONS);
    struct wire_array failed = wire_array(result, row, FAILED_ACTIONS);
    struct action *actions = room_for(list, names.count);

    for (size_t i = 0; i < names.count; i++)
        actions[i] = (struct action){wire_next_text(&names)};
    for (size_t i = 0; i < failed.count; i++) {
        size_t position = (size_t)wire_next_int4(&failed) - 1;
        if (position < names.count)
            actions[position].failed = true;
    }
    run->has_actions = !PQgetisnull(result, row, ACTIONS);
    run->actions = actions;
    run->action_count = names.count;
}

static void decode_resources(const PGresult *result, int row, GArray *list, struct run *run)
{
    struct wire_array names = wire_array(result, row, RESOURCE_NAMES);
    struct wire_array amounts = wire_array(result, row, RESOURCE_AMOUNTS);
    struct resource *resources = room_for(list, names.count);

    for (size_t i = 0; i < names.count; i++)
        resources[i] = (struct resource){wire_next_text(&names), wire_next_float8(&amounts)};
    run->resources = resources;
    run->resource_count = names.count;
}

static void decode_violations(const PGresult *result, int row, GArray *list, struct run *run)
{
    struct wire_array constraints = wire_array(result, row, VIOLATION_CONSTRAINTS);
    struct wire_array levels = wire_array(result, row, VIOLATION_LEVELS);
    struct wire_array severities = wire_array(result, row, VIOLATION_SEVERITIES);
    struct wire_array evidence = wire_array(result, row, VIOLATION_EVIDENCE);
    struct violation *violations = room_for(list, constraints.count);

    for (size_t i = 0; i < constraints.count; i++)
        violations[i] =
            (struct violation){wire_next_text(&constraints), wire_next_text(&levels),
                               wire_next_float8(&severities), wire_next_text(&evidence)};
    run->judged = !PQgetisnull(result, row, VIOLATION_CONSTRAINTS);
    run->violations = violations;
    run->violation_count = constraints.count;
}

static void decode_tags(const PGresult *result, int row, GArray *list, struct run *run)
{
    struct wire_array names = wire_array(result, row, TAG_NAMES);
    struct wire_array values = wire_array(result, row, TAG_VALUES);
    struct tag *tags = room_for(list, names.count);

    for (size_t i = 0; i < names.count; i++)
        tags[i] = (struct tag){wire_next_text(&names), wire_next_text(&values)};
    run->tags = tags;
    run->tag_count = names.count;
}

static int position_among(const char *name, const char *const *names)
{
    int position = 0;
    while (names[position + 1] && strcmp(names[position], name) != 0)
        position++;
    return position;
}

void row_decode(const PGresult *result, int row, struct row_lists *lists, struct run *run)
{
    int64_t abstained = wire_integer(result, row, ABSTAINED, -1);
    int64_t finished = wire_integer(result, row, FINISHED_AT, RUN_NO_TIME);

    run->task = wire_text(result, row, TASK);
    run->group = wire_text(result, row, GROUP);
    run->id = wire_text(result, row, ID);
    run->batch = wire_text(result, row, BATCH);
    run->trial = wire_integer(result, row, TRIAL, RUN_NO_TRIAL);
    run->condition = position_among(wire_text(result, row, CONDITION), condition_names);
    run->variant = wire_text(result, row, VARIANT);
    run->status = position_among(wire_text(result, row, STATUS), run_status_names);
    run->reason = wire_text(result, row, REASON);
    run->success = wire_integer(result, row, SUCCESS, false);
    run->score = wire_float8(result, row, SCORE);
    run->confidence = wire_float8(result, row, CONFIDENCE);
    run->abstained = abstained < 0 ? ABSTENTION_UNKNOWN
                     : abstained   ? ABSTENTION_YES
                                   : ABSTENTION_NO;
    run->finished_at = finished == RUN_NO_TIME ? finished : finished + MICROSECONDS_1970_TO_2000;
    run->rubric = wire_text(result, row, RUBRIC);
    decode_actions(result, row, lists->actions, run);
    decode_resources(result, row, lists->resources, run);
    decode_violations(result, row, lists->violations, run);
    decode_tags(result, row, lists->tags, run);
}
