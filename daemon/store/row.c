#include "daemon/store/row.h"

#include <string.h>

#define MICROSECONDS_1970_TO_2000 INT64_C(946684800000000)

enum list_name { ACTIONS, RESOURCES, VIOLATIONS, TAGS, LIST_COUNT };

/* Where a struct run keeps a list. The store keeps an array for each member of its items. */
struct list {
    size_t items, count, item_size;
    size_t is_known; /* of the flag that tells an empty list from none; 0 when they are the same */
};

#define IN_RUN(member) offsetof(struct run, member)
static const struct list lists[] = {
    [ACTIONS] = {IN_RUN(actions), IN_RUN(action_count), sizeof(struct action), IN_RUN(has_actions)},
    [RESOURCES] = {IN_RUN(resources), IN_RUN(resource_count), sizeof(struct resource)},
    [VIOLATIONS] = {IN_RUN(violations), IN_RUN(violation_count), sizeof(struct violation),
                    IN_RUN(judged)},
    [TAGS] = {IN_RUN(tags), IN_RUN(tag_count), sizeof(struct tag)},
};

enum column_type {
    TEXT,
    NUMBER,
    INTEGER, /* absent when INT64_MIN */
    COUNT,   /* absent when 0 */
    TIME,
    BOOLEAN,
    CHOICE,          /* an enum, stored as its name */
    OPTIONAL_CHOICE, /* the same, but absent when 0 */
    ABSTENTION,
    TEXTS, /* an array of one member of a list's items; that of their first member comes first */
    NUMBERS,
    POSITIONS, /* from 1, of the items in which the member is true */
};

struct column {
    const char *name;
    enum column_type type;
    size_t at;         /* in struct run, or for an array in an item */
    const char *field; /* see row_field_in */
    enum list_name list;
    const char *const *choices;
};

/* A new column goes at the end. */
static const struct column columns[] = {
    {"task", TEXT, IN_RUN(task)},
    {"task_group", TEXT, IN_RUN(group), "group"},
    {"run_id", TEXT, IN_RUN(id)},
    {"batch", TEXT, IN_RUN(batch), "batch"},
    {"trial", INTEGER, IN_RUN(trial)},
    {"condition", CHOICE, IN_RUN(condition), .choices = condition_names},
    {"variant", TEXT, IN_RUN(variant)},
    {"status", CHOICE, IN_RUN(status), .choices = run_status_names},
    {"reason", TEXT, IN_RUN(reason)},
    {"success", BOOLEAN, IN_RUN(success)},
    {"score", NUMBER, IN_RUN(score), "score"},
    {"confidence", NUMBER, IN_RUN(confidence), "confidence"},
    {"abstained", ABSTENTION, IN_RUN(abstained), "abstained"},
    {"finished_at", TIME, IN_RUN(finished_at), "finished_at"},
    {"actions", TEXTS, offsetof(struct action, name), "actions", ACTIONS},
    {"failed_actions", POSITIONS, offsetof(struct action, failed), NULL, ACTIONS},
    {"resource_names", TEXTS, offsetof(struct resource, name), "resources", RESOURCES},
    {"resource_amounts", NUMBERS, offsetof(struct resource, amount), NULL, RESOURCES},
    {"violation_constraints", TEXTS, offsetof(struct violation, constraint), "violations",
     VIOLATIONS},
    {"violation_levels", TEXTS, offsetof(struct violation, level), NULL, VIOLATIONS},
    {"violation_severities", NUMBERS, offsetof(struct violation, severity), NULL, VIOLATIONS},
    {"violation_evidence", TEXTS, offsetof(struct violation, evidence), NULL, VIOLATIONS},
    {"tag_names", TEXTS, offsetof(struct tag, name), "tags", TAGS},
    {"tag_values", TEXTS, offsetof(struct tag, value), NULL, TAGS},
    {"rubric", TEXT, IN_RUN(rubric), "rubric"},
    {"agent_version", TEXT, IN_RUN(agent_version), "agent.version"},
    {"invalidation", OPTIONAL_CHOICE, IN_RUN(invalidation), .choices = invalidation_names},
    {"task_count", COUNT, IN_RUN(task_count), "task_count"},
    {"task_released", TEXT, IN_RUN(task_released), "task_released"},
};
const int row_column_count = G_N_ELEMENTS(columns);
enum { FORMAT1_COLUMN_COUNT = 25 };

#define MEMBER(type, base, offset) (*(type *)((char *)(base) + (offset)))

char *row_name_columns(const char *sql)
{
    g_autoptr(GString) names = g_string_new(NULL);
    GString *statement = g_string_new(sql);

    for (int i = 0; i < row_column_count; i++)
        g_string_append(g_string_append(names, i ? ", " : ""), columns[i].name);
    g_string_replace(statement, ":run_columns", names->str, 0);
    return g_string_free(statement, FALSE);
}

const char *row_field_in(const char *column)
{
    for (int i = 0; i < row_column_count; i++) {
        if (strcmp(columns[i].name, column) == 0)
            return columns[i].field;
    }
    return NULL;
}

static size_t item_count(const struct column *column, const struct run *run)
{
    return MEMBER(const size_t, run, lists[column->list].count);
}

static char *item_at(const struct column *column, const struct run *run, size_t index)
{
    const struct list *list = &lists[column->list];
    char *items;

    memcpy(&items, (const char *)run + list->items, sizeof items);
    return items + index * list->item_size;
}

static void put_array(GString *out, const struct column *column, const struct run *run)
{
    size_t count = item_count(column, run), is_known = lists[column->list].is_known;

    if (column->at == 0 && is_known ? !MEMBER(const bool, run, is_known) : count == 0) {
        wire_put_null(out);
        return;
    }
    size_t opened = wire_open_array(out, column->type == TEXTS ? WIRE_TEXT : WIRE_FLOAT8, count);
    const char *item = count ? item_at(column, run, 0) : NULL;
    for (size_t i = 0, step = lists[column->list].item_size; i < count; i++, item += step) {
        if (column->type == TEXTS)
            wire_put_text(out, MEMBER(const char *, item, column->at));
        else
            wire_put_float8(out, MEMBER(double, item, column->at));
    }
    wire_close_array(out, opened);
}

static void put_positions(GString *out, const struct column *column, const struct run *run)
{
    size_t count = item_count(column, run), marked = 0;

    for (size_t i = 0; i < count; i++)
        marked += MEMBER(bool, item_at(column, run, i), column->at);
    if (!marked) {
        wire_put_null(out);
        return;
    }
    size_t opened = wire_open_array(out, WIRE_INT4, marked);
    for (size_t i = 0; i < count; i++) {
        if (MEMBER(bool, item_at(column, run, i), column->at))
            wire_put_int4(out, (int32_t)i + 1);
    }
    wire_close_array(out, opened);
}

static void put_time(GString *out, int64_t time)
{
    wire_put_optional_int8(out, time == RUN_NO_TIME ? time : time - MICROSECONDS_1970_TO_2000,
                           RUN_NO_TIME);
}

static void put_abstention(GString *out, enum abstention abstained)
{
    if (abstained == ABSTENTION_UNKNOWN)
        wire_put_null(out);
    else
        wire_put_bool(out, abstained == ABSTENTION_YES);
}

static void put_choice(GString *out, const struct column *column, unsigned choice)
{
    wire_put_text(out, choice || column->type == CHOICE ? column->choices[choice] : NULL);
}

static void put_column(GString *out, const struct column *column, const struct run *run)
{
    switch (column->type) {
    case TEXT:
        wire_put_text(out, MEMBER(const char *, run, column->at));
        break;
    case NUMBER:
        wire_put_float8(out, MEMBER(double, run, column->at));
        break;
    case INTEGER:
        wire_put_optional_int8(out, MEMBER(int64_t, run, column->at), INT64_MIN);
        break;
    case COUNT:
        wire_put_optional_int8(out, MEMBER(int64_t, run, column->at), 0);
        break;
    case TIME:
        put_time(out, MEMBER(int64_t, run, column->at));
        break;
    case BOOLEAN:
        wire_put_bool(out, MEMBER(bool, run, column->at));
        break;
    case CHOICE:
    case OPTIONAL_CHOICE:
        put_choice(out, column, MEMBER(unsigned, run, column->at));
        break;
    case ABSTENTION:
        put_abstention(out, MEMBER(enum abstention, run, column->at));
        break;
    case TEXTS:
    case NUMBERS:
        put_array(out, column, run);
        break;
    case POSITIONS:
        put_positions(out, column, run);
        break;
    }
}

struct row_digests row_encode(GString *out, const struct run *run, const struct digest *details,
                              GString *scratch)
{
    size_t start = out->len;

    for (int i = 0; i < FORMAT1_COLUMN_COUNT; i++)
        put_column(out, &columns[i], run);
    struct row_digests digests = {.format1_content = digest_of(out->str + start, out->len - start)};

    wire_put_bytes(g_string_truncate(scratch, 0), &digests.format1_content, sizeof(struct digest));
    for (int i = FORMAT1_COLUMN_COUNT; i < row_column_count; i++) {
        size_t at = out->len;
        put_column(out, &columns[i], run);
        if (!wire_is_null(out->str + at)) {
            wire_put_text(scratch, columns[i].name);
            wire_put_bytes(scratch, out->str + at, out->len - at);
        }
    }
    if (details) {
        wire_put_text(scratch, "agent_details");
        wire_put_bytes(scratch, details, sizeof *details);
    }
    digests.content = digest_of(scratch->str, scratch->len);
    return digests;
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
        wire_put_optional_int8(scratch, run->trial, RUN_NO_TRIAL);
        put_time(scratch, run->finished_at);
    }
    return digest_of(scratch->str, scratch->len);
}

struct row_lists {
    GArray *items[LIST_COUNT];
};

struct row_lists *row_lists_new(void)
{
    struct row_lists *room = g_new(struct row_lists, 1);
    for (int i = 0; i < LIST_COUNT; i++)
        room->items[i] = g_array_new(FALSE, TRUE, (guint)lists[i].item_size);
    return room;
}

void row_lists_free(struct row_lists *room)
{
    for (int i = 0; i < LIST_COUNT; i++)
        g_array_unref(room->items[i]);
    g_free(room);
}

/* One column of the row being decoded. */
struct cell {
    const PGresult *result;
    int index;
};

static void start_list(struct cell cell, const struct column *column, size_t count,
                       struct row_lists *room, struct run *run)
{
    const struct list *list = &lists[column->list];
    GArray *items = g_array_set_size(g_array_set_size(room->items[column->list], 0), (guint)count);

    memcpy((char *)run + list->items, &items->data, sizeof items->data);
    MEMBER(size_t, run, list->count) = count;
    if (list->is_known)
        MEMBER(bool, run, list->is_known) = !PQgetisnull(cell.result, 0, cell.index);
}

static void get_array(struct cell cell, const struct column *column, struct row_lists *room,
                      struct run *run)
{
    struct wire_array array = wire_array(cell.result, 0, cell.index);

    if (column->at == 0)
        start_list(cell, column, array.count, room, run);
    for (size_t i = 0, count = item_count(column, run); i < MIN(array.count, count); i++) {
        size_t index = column->type == POSITIONS ? (size_t)wire_next_int4(&array) - 1 : i;
        char *item = item_at(column, run, MIN(index, count - 1));
        if (column->type == TEXTS)
            MEMBER(const char *, item, column->at) = wire_next_text(&array);
        else if (column->type == NUMBERS)
            MEMBER(double, item, column->at) = wire_next_float8(&array);
        else
            MEMBER(bool, item, column->at) = true;
    }
}

static int64_t get_time(struct cell cell)
{
    int64_t time = wire_integer(cell.result, 0, cell.index, RUN_NO_TIME);
    return time == RUN_NO_TIME ? time : time + MICROSECONDS_1970_TO_2000;
}

static unsigned get_choice(struct cell cell, const char *const *names)
{
    const char *name = wire_text(cell.result, 0, cell.index);
    unsigned choice = 0;

    while (name && names[choice + 1] && strcmp(names[choice], name) != 0)
        choice++;
    return choice;
}

static enum abstention get_abstention(struct cell cell)
{
    int64_t abstained = wire_integer(cell.result, 0, cell.index, -1);
    return abstained < 0 ? ABSTENTION_UNKNOWN : abstained ? ABSTENTION_YES : ABSTENTION_NO;
}

static void get_column(struct cell cell, const struct column *column, struct row_lists *room,
                       struct run *run)
{
    switch (column->type) {
    case TEXT:
        MEMBER(const char *, run, column->at) = wire_text(cell.result, 0, cell.index);
        break;
    case NUMBER:
        MEMBER(double, run, column->at) = wire_float8(cell.result, 0, cell.index);
        break;
    case INTEGER:
        MEMBER(int64_t, run, column->at) = wire_integer(cell.result, 0, cell.index, INT64_MIN);
        break;
    case COUNT:
        MEMBER(int64_t, run, column->at) = wire_integer(cell.result, 0, cell.index, 0);
        break;
    case TIME:
        MEMBER(int64_t, run, column->at) = get_time(cell);
        break;
    case BOOLEAN:
        MEMBER(bool, run, column->at) = wire_integer(cell.result, 0, cell.index, false);
        break;
    case CHOICE:
    case OPTIONAL_CHOICE:
        MEMBER(unsigned, run, column->at) = get_choice(cell, column->choices);
        break;
    case ABSTENTION:
        MEMBER(enum abstention, run, column->at) = get_abstention(cell);
        break;
    case TEXTS:
    case NUMBERS:
    case POSITIONS:
        get_array(cell, column, room, run);
        break;
    }
}

void row_decode(const PGresult *result, int first, struct row_lists *room, struct run *run)
{
    for (int i = 0; i < row_column_count; i++)
        get_column((struct cell){result, first + i}, &columns[i], room, run);
}
