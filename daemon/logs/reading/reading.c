/* What readers hand over: runs, rejects and notices, on their way to the sink. */
#include "daemon/logs/reading/reading.h"

#include <stdarg.h>

#include "daemon/logs/limits.h"
#include "daemon/logs/record/annotation_record.h"
#include "daemon/logs/record/field_paths.h"
#include "daemon/logs/record/secrets.h"
#include "daemon/logs/record/validate.h"

/* Text from a log can be in any message. The caller frees the result. */
static char *valid_and_redacted(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    char *redacted = secrets_redact(valid, false);
    return redacted ? redacted : g_steal_pointer(&valid);
}

static bool sink_took(struct reading *reading, bool took)
{
    reading->sink_failed |= !took;
    reading->stopped |= !took;
    return took;
}

bool reading_reject(struct reading *reading, uint64_t line, const char *field,
                    const struct error *cause)
{
    if (reading->stopped)
        return false;
    g_autofree char *message = valid_and_redacted(cause->message);
    struct reject reject = {line, field, message, cause->kind == ERR_LIMIT};

    if (!sink_took(reading, reading->sink->reject(reading->sink, &reject, reading->sink_error)))
        return false;
    if (++reading->rejects_in_a_row != LIMIT_REJECTS_IN_A_ROW)
        return true;
    return reading_refuse(reading, "%d records in a row were rejected; the rest was not read",
                          LIMIT_REJECTS_IN_A_ROW);
}

bool reading_refuse(struct reading *reading, const char *format, ...)
{
    struct error cause;
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);

    error_set(&cause, ERR_INPUT, "%s", text);
    reading_reject(reading, 0, NULL, &cause);
    reading->stopped = true;
    return false;
}

void reading_notice(struct reading *reading, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);

    g_autofree char *notice = valid_and_redacted(text);
    reading->sink->notice(reading->sink, notice);
}

void reading_notice_dropped(struct reading *reading, const struct scanner *scanner)
{
    if (scanner_dropped_copy(scanner))
        reading_notice(reading,
                       "a transcript takes over %d MiB of memory, so all or part of it was left "
                       "out; its run was read as usual",
                       LIMIT_COPIED_BYTES / MIB);
}

static bool emit_annotation(struct reading *reading, json_t *record, uint64_t line)
{
    struct annotation annotation;
    struct error err;

    if (!validate_annotation(reading->validator, record, &annotation, &err))
        return reading_reject(reading, line, reading->validator->field, &err);
    reading->rejects_in_a_row = 0;
    return sink_took(
        reading, reading->sink->annotation(reading->sink, &annotation, line, reading->sink_error));
}

bool reading_emit(struct reading *reading, json_t *run, const json_t *origin, uint64_t line)
{
    struct validator *validator = reading->validator;
    json_auto_t *mapped = NULL;
    struct error err;

    if (reading->stopped)
        return false;
    if (g_hash_table_size(reading->options->fields))
        run = mapped = fields_apply(reading->options, run, origin, reading->fields_found);
    if (reading->options->annotations)
        return emit_annotation(reading, run, line);
    if (validate_run(validator, run, &err)) {
        reading->rejects_in_a_row = 0;
        validator_compare_names(validator);
        return sink_took(
            reading, reading->sink->run(reading->sink, &validator->run, line, reading->sink_error));
    }
    if (!validator->lacks_name || !reading->format->is_harness)
        return reading_reject(reading, line, validator->field, &err);
    reading_reject(reading, 0, validator->field, &err);
    reading->stopped = true;
    return false;
}

const char *reading_remember(struct reading *reading, const char *key, const char *value)
{
    if (reading->sink->await_earlier)
        reading->sink->await_earlier(reading->sink);
    if (!*reading->remembered)
        *reading->remembered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!g_hash_table_contains(*reading->remembered, key))
        g_hash_table_insert(*reading->remembered, g_strdup(key), g_strdup(value));
    return g_hash_table_lookup(*reading->remembered, key);
}

struct shape *reading_shape(const struct reading *reading, const char *under,
                            const char *const *lines)
{
    struct shape *shape = shape_new();
    shape_add(shape, under, lines);
    fields_shape(reading->options, shape_at(shape, under));
    return shape;
}

void reading_shape_transcript(const struct reading *reading, struct shape *shape, const char *under,
                              const char *const *lines)
{
    if (!reading->options->transcripts)
        return;
    shape_add_copies(shape, under, lines);
    fields_shape_transcript(reading->options, shape_at(shape, under));
}

static void name_fields_not_found(struct reading *reading)
{
    GHashTableIter each;
    char *name, *path;

    g_hash_table_iter_init(&each, reading->options->fields);
    while (g_hash_table_iter_next(&each, (void **)&name, (void **)&path)) {
        if (*path && !g_hash_table_contains(reading->fields_found, name))
            reading_notice(reading, "--field %s=%s matched no record of a log", name, path);
    }
}

static void pass_notice(void *reading, const char *text)
{
    reading_notice(reading, "%s", text);
}

void reading_run(struct reading *reading)
{
    reading->validator = validator_new(&(struct validator_setup){
        .options = reading->options,
        .from_harness = reading->format->is_harness,
        .marks_tool_errors = reading->format->marks_tool_errors,
        .notice = pass_notice,
        .context = reading,
    });
    reading->fields_found = g_hash_table_new(g_str_hash, g_str_equal);
    reading->format->read(reading);
    validate_name_unknown_fields(reading->validator);
    if (!reading->stopped && !reading->from.offset)
        name_fields_not_found(reading);
    g_hash_table_unref(reading->fields_found);
    validator_free(reading->validator);
}
