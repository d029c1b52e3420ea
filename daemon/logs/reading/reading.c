/* What readers hand over: runs, rejects and notices, on their way to the sink. */
#include "daemon/logs/reading/reading.h"

#include <stdarg.h>

#include "daemon/logs/limits.h"
#include "daemon/logs/record/field_paths.h"
#include "daemon/logs/record/mapping.h"
#include "daemon/logs/record/record_kind.h"
#include "daemon/logs/record/secrets.h"
#include "daemon/logs/record/validate/validate.h"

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

    reading->has_rejects = true;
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

static bool emit_other(struct reading *reading, json_t *record, uint64_t line)
{
    const struct record_kind *kind = reading->options->kind;
    void *valid = g_alloca(kind->size);
    struct error err;

    validator_start_record(reading->validator);
    if (!kind->validate(reading->validator, record, valid, &err))
        return reading_reject(reading, line, reading->validator->field, &err);
    reading->rejects_in_a_row = 0;
    return sink_took(reading,
                     reading->sink->record(reading->sink, valid, line, reading->sink_error));
}

static void await_earlier(struct reading *reading)
{
    if (reading->sink->await_earlier)
        reading->sink->await_earlier(reading->sink);
}

const char *reading_remember(struct reading *reading, const char *key, const char *value)
{
    await_earlier(reading);
    return reading_memory_text(reading->memory, key, value);
}

/* Runs of different questions are no repeats, whatever their task is called. */
static void check_question(struct reading *reading, const struct run *run, const char *question)
{
    if (!question || reading->noticed_question)
        return;
    g_autofree char *key = g_strjoin("\n", run->agent, run->benchmark, run->task,
                                     condition_names[run->condition], run->variant, NULL);
    reading->noticed_question = !g_str_equal(reading_remember(reading, key, question), question);
    if (reading->noticed_question)
        reading_notice(
            reading,
            "task %s of %s holds different questions in different runs, which then count "
            "as repeats; name a lasting id with --field task=PATH, or give each log its "
            "own --benchmark or --variant",
            run->task, run->benchmark);
}

/* A new reference to a member that only a harness's reader may add, which leaves the record. */
static json_t *take_member(const struct reading *reading, json_t *run, const char *key)
{
    json_t *value = reading->format->is_harness ? json_incref(json_object_get(run, key)) : NULL;
    if (value)
        json_object_del(run, key);
    return value;
}

static bool emit_run(struct reading *reading, json_t *record, uint64_t line)
{
    struct validator *validator = reading->validator;
    json_auto_t *question = take_member(reading, record, "question");
    json_auto_t *former = take_member(reading, record, "former");
    struct error err;

    if (validate_run(validator, record, &err)) {
        reading->rejects_in_a_row = 0;
        validate_former(validator, former);
        validator_compare_names(validator);
        check_question(reading, &validator->run, json_string_value(question));
        totals_add(&reading->totals, &validator->run);
        return sink_took(
            reading, reading->sink->run(reading->sink, &validator->run, line, reading->sink_error));
    }
    if (!validator->lacks_name || !reading->format->is_harness)
        return reading_reject(reading, line, validator->field, &err);
    reading_reject(reading, 0, validator->field, &err);
    reading->stopped = true;
    return false;
}

static bool emit(struct reading *reading, json_t *record, uint64_t line)
{
    reading->has_selected = true;
    return (reading->options->kind ? emit_other : emit_run)(reading, record, line);
}

bool reading_emit(struct reading *reading, json_t *run, const json_t *origin, uint64_t line)
{
    struct error err;
    bool go_on = true;

    if (reading->stopped)
        return false;
    if (!mapping_applies(reading->options))
        return emit(reading, run, line);
    reading->has_records = true;
    reading->origin.record = origin;
    if (!mapping_selects(reading->options, &reading->origin))
        return true;
    json_auto_t *runs = mapping_runs(reading->options, run, &reading->origin, &err);
    for (size_t i = 0; go_on && i < json_array_size(runs); i++)
        go_on = emit(reading, json_array_get(runs, i), line);
    return runs ? go_on : reading_reject(reading, line, NULL, &err);
}

void reading_note_check(struct reading *reading, json_t *run, const char *name, bool passed)
{
    const GPtrArray *checks = reading->options->violations;

    for (guint i = 0; checks && i < checks->len; i++) {
        const struct path_option *check = checks->pdata[i];
        if (g_strcmp0(check->path, name) == 0) {
            g_hash_table_add(reading->origin.found, check->path);
            mapping_add_check(run, check, passed);
        }
    }
}

/* Without what the options have made it useless to compare. */
static struct headline comparable(const struct read_options *options, struct headline headline)
{
    if (g_hash_table_contains(options->fields, "score") ||
        g_hash_table_contains(options->fields, "success") ||
        g_hash_table_contains(options->fields, "status") ||
        (headline.by_task && g_hash_table_contains(options->fields, "task")) ||
        (headline.counts_successes && options->threshold != 1))
        headline.value = NAN;
    if (options->where || options->scales)
        headline.value = headline.runs = NAN;
    return headline;
}

void reading_compare(struct reading *reading, struct headline headline)
{
    bool is_whole = !reading->stopped && !reading->from.offset && !reading->source.cut_short;

    headline = comparable(reading->options, headline);
    g_autofree char *warning =
        is_whole ? totals_compare(&reading->totals, &headline, reading->source.name) : NULL;
    if (warning)
        reading_notice(reading, "%s", warning);
    totals_clear(&reading->totals);
}

void reading_compare_job(struct reading *reading, const char *directory,
                         struct headline (*read_headline)(struct reading *reading))
{
    const char *root = reading->start->root;
    bool is_new;

    if (reading->growing || reading->stopped || !root || !g_str_has_prefix(directory, root))
        return;
    await_earlier(reading);
    struct job_totals *job = reading_memory_job(reading->memory, directory, &is_new);
    if (is_new)
        job->headline = comparable(reading->options, read_headline(reading));
    totals_add_sums(&job->totals, &reading->totals.all);
}

struct shape *reading_shape(const struct reading *reading, const char *under,
                            const char *const *lines)
{
    struct shape *shape = shape_new();
    shape_add(shape, under, lines);
    paths_shape(reading->options, shape_at(shape, under), shape);
    return shape;
}

void reading_shape_transcript(const struct reading *reading, struct shape *shape, const char *under,
                              const char *const *lines)
{
    if (!reading->options->transcripts)
        return;
    shape_add_copies(shape, under, lines);
    paths_shape_transcript(reading->options, shape_at(shape, under));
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
    reading->origin = (struct origin){.file = reading->source.name,
                                      .file_values = json_object(),
                                      .found = g_hash_table_new(g_str_hash, g_str_equal)};
    reading->format->read(reading);
    validate_name_unknown_fields(reading->validator);
    if (reading->has_records && !reading->from.offset) {
        await_earlier(reading);
        reading_memory_add_paths(reading->memory, reading->origin.found, reading->has_selected);
    }
    g_hash_table_unref(reading->origin.found);
    json_decref(reading->origin.file_values);
    totals_clear(&reading->totals);
    validator_free(reading->validator);
}
