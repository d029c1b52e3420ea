/* relix's own run records, as JSON Lines or a JSON array; with --field, any other such file. */
#include "daemon/logs/record/annotation_record.h"

static bool has(const json_t *record, const char *field)
{
    const char *key;
    const json_t *value;

    json_object_foreach ((json_t *)record, key, value) {
        if (g_ascii_strcasecmp(key, field) == 0)
            return true;
    }
    return false;
}

/* Lenient, so that a record with a field missing is told which. */
static bool recognises(const struct source_start *start)
{
    const json_t *record = start->record;
    bool has_outcome = has(record, "success") || has(record, "score") || has(record, "rubric");
    int names = has(record, "agent") + has(record, "benchmark") + has(record, "task");

    return names == 3 || (names == 2 && has_outcome) ||
           (has(record, "task") && (has_outcome || has(record, "trial")));
}

static bool take_record(struct reading *reading, const struct record *record, void *context)
{
    (void)context;
    return reading_emit(reading, record->value, record->value, record->line);
}

static void read_runs(struct reading *reading)
{
    static const char *const lines[] = {"* type",
                                        "actions[].name",
                                        "actions[].error",
                                        "violations[].constraint",
                                        "violations[].severity",
                                        "violations[].evidence",
                                        NULL};
    g_autoptr(shape_t) shape = reading_shape(reading, "", lines);

    for (int field = 0; field < FIELD_COUNT; field++) {
        if (field != FIELD_ACTIONS && field != FIELD_VIOLATIONS)
            shape_at(shape, run_field_names[field])->whole = true;
    }
    for (const char *const *own = annotation_own_fields; reading->options->annotations && *own;
         own++)
        shape_at(shape, *own)->whole = true;
    shape->any_case = true;
    reading_scan(reading, &(struct scan_plan){shape, take_record});
}

const struct format format_runs = {
    .name = "runs",
    .summary = "run records, as JSON Lines or a JSON array",
    .recognises = recognises,
    .read = read_runs,
    .resumable = true,
};
