/* relix's own run records, as JSON Lines or a JSON array; with --field, any other such file. */
#include <string.h>

#include "daemon/logs/reading/reading.h"
#include "daemon/logs/record/fields/run_fields.h"
#include "daemon/logs/record/mapping.h"
#include "daemon/logs/record/record_kind.h"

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
    json_auto_t *run = !json_is_object(record->value)  ? json_object()
                       : reading->options->transcripts ? with_copies(record->value)
                                                       : NULL;

    (void)context;
    return reading_emit(reading, run ? run : record->value, record->value, record->line);
}

/* A shape that keeps the run record's fields at the path `under`. */
static struct shape *shape_of_records(const struct reading *reading, const char *under)
{
    static const char *const lines[] = {"* type",
                                        "actions[].name",
                                        "actions[].error",
                                        "violations[].constraint",
                                        "violations[].severity",
                                        "violations[].evidence",
                                        NULL};
    static const char *const transcript_lines[] = {"messages@", "grader_notes@", "tools@", NULL};
    const struct record_kind *kind = reading->options->kind;
    struct shape *shape = reading_shape(reading, under, lines), *record = shape_at(shape, under);

    for (const struct run_field *field = run_fields; field < run_fields + run_field_count;
         field++) {
        struct shape *member = shape_at(record, field->name);
        member->type_only = field->is_transcript;
        member->whole |= !field->is_transcript && !g_str_equal(field->name, "actions") &&
                         !g_str_equal(field->name, "violations");
    }
    for (const char *const *own = kind ? kind->members : NULL; own && *own; own++)
        shape_member(record, *own, strlen(*own))->whole = true;
    reading_shape_transcript(reading, shape, under, transcript_lines);
    record->any_case = true;
    return shape;
}

static bool take_listed(struct reading *reading, const struct record *record, void *has_records)
{
    if (!record->list)
        return true;
    *(bool *)has_records = true;
    reading->origin.document = record->document;
    reading->origin.key = record->key;
    return take_record(reading, record, NULL);
}

/* The members of the document that its records must wait for. What lies beside the records is whole
 * only at the document's end, which a name that no document has waits for. */
static GStrv awaited_members(const struct read_options *options)
{
    g_autoptr(GPtrArray) paths = paths_of_options(options, false);
    g_autoptr(GStrvBuilder) members = g_strv_builder_new();

    for (guint i = 0; i < paths->len; i++) {
        const char *path = path_in_document(paths->pdata[i]);
        g_autofree char *member = path ? g_strndup(path, strcspn(path, ".[")) : NULL;
        if (member)
            g_strv_builder_add(members,
                               g_str_has_prefix(options->records, member) ? "\xff" : member);
    }
    return g_strv_builder_end(members);
}

static void read_listed(struct reading *reading)
{
    const char *typed = reading->options->records;
    g_autofree char *path = g_strndup(typed, strlen(typed) - 2 * g_str_has_suffix(typed, "[]"));
    g_autofree char *elements = g_strconcat(path, "[]", NULL);
    g_autoptr(shape_t) shape = shape_of_records(reading, elements);
    g_auto(GStrv) header = awaited_members(reading->options);
    bool has_records = false;

    shape_list_records(shape, path);
    if (reading_scan(reading, &(struct scan_plan){shape, take_listed, &has_records,
                                                  (const char *const *)header}) &&
        !has_records && !reading->has_rejects && !reading->from.offset && !reading->growing)
        reading_refuse(reading, "--records %s leads to no record", typed);
}

/* Making it takes longer than reading an upload of one run, so all readings share one. */
static const struct shape *usual_shape(const struct reading *reading)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct shape *shape;

    pthread_mutex_lock(&lock);
    if (!shape)
        shape = shape_of_records(reading, "");
    pthread_mutex_unlock(&lock);
    return shape;
}

static void read_runs(struct reading *reading)
{
    if (reading->options->records) {
        read_listed(reading);
        return;
    }
    const struct read_options *options = reading->options;
    bool is_usual = !options->kind && !options->transcripts && !mapping_applies(options);
    g_autoptr(shape_t) own = is_usual ? NULL : shape_of_records(reading, "");
    reading_scan(reading, &(struct scan_plan){own ? own : usual_shape(reading), take_record});
}

const struct format format_runs = {
    .name = "runs",
    .summary = "run records, as JSON Lines or a JSON array",
    .recognises = recognises,
    .read = read_runs,
    .resumable = true,
};
