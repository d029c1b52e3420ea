/* relix's own run records, as JSON Lines or a JSON array; with --field, any other such file. */
#include <string.h>

#include "daemon/logs/reading/reading.h"
#include "daemon/logs/record/annotation_record.h"
#include "daemon/logs/record/run_fields.h"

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

/* A new record in which each copy has taken the place of its member. */
static json_t *with_copies(json_t *record)
{
    json_t *run = json_copy(record), *value;
    const char *key;

    json_object_foreach (record, key, value) {
        g_autofree char *member =
            g_str_has_suffix(key, "@") ? g_strndup(key, strlen(key) - 1) : NULL;
        if (member && run_field_is_transcript(member))
            json_object_set(run, member, value);
        if (member && json_object_get(record, member))
            json_object_del(run, key);
    }
    return run;
}

static bool take_record(struct reading *reading, const struct record *record, void *context)
{
    json_auto_t *run = reading->options->transcripts ? with_copies(record->value) : NULL;

    (void)context;
    return reading_emit(reading, run ? run : record->value, record->value, record->line);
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
    static const char *const transcript_lines[] = {"messages@", "grader_notes@", "tools@", NULL};
    g_autoptr(shape_t) shape = reading_shape(reading, "", lines);

    for (const struct run_field *field = run_fields; field < run_fields + run_field_count;
         field++) {
        struct shape *member = shape_at(shape, field->name);
        member->type_only = field->is_transcript;
        member->whole |= !field->is_transcript && !g_str_equal(field->name, "actions") &&
                         !g_str_equal(field->name, "violations");
    }
    for (const char *const *own = annotation_own_fields; reading->options->annotations && *own;
         own++)
        shape_at(shape, *own)->whole = true;
    reading_shape_transcript(reading, shape, "", transcript_lines);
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
