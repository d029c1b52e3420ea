/* What readers take in: the records of a source or of an archive's member. */
#include "daemon/logs/bytes/parquet.h"
#include "daemon/logs/reading/reading.h"

/* One scan under a plan. */
struct pass {
    struct reading *reading;
    const struct scan_plan *plan;
    uint64_t member; /* an archive member's number, which stands for every line; or 0 */
    GArray *waiting; /* records that came before the header */
};

static void release_waiting(void *element)
{
    struct record *record = element;
    json_decref(record->value);
    g_free((char *)record->key);
}

static bool hand_over(struct pass *pass, struct record record)
{
    if (pass->member)
        record.line = pass->member;
    return pass->plan->handle(pass->reading, &record, pass->plan->context) &&
           !pass->reading->stopped;
}

static bool hand_over_waiting(struct pass *pass)
{
    bool go_on = true;
    if (!pass->waiting->len)
        return true;
    for (guint i = 0; go_on && i < pass->waiting->len; i++)
        go_on = hand_over(pass, g_array_index(pass->waiting, struct record, i));
    g_array_set_size(pass->waiting, 0);
    return go_on;
}

static bool reject(struct pass *pass, uint64_t line, const struct error *cause)
{
    return reading_reject(pass->reading, pass->member ? pass->member : line, NULL, cause);
}

static bool take_listed(void *context, const struct record *record, const struct error *flaw)
{
    struct pass *pass = context;

    if (flaw)
        return reject(pass, record->line, flaw);
    for (const char *const *name = pass->plan->header; name && *name; name++) {
        if (!json_object_get(record->document, *name)) {
            struct record kept = *record;
            json_incref(kept.value);
            kept.key = g_strdup(record->key);
            g_array_append_val(pass->waiting, kept);
            return true;
        }
    }
    return hand_over_waiting(pass) && hand_over(pass, *record);
}

/* A line that is still being written is no fault; a document that stops halfway may be. */
static bool end_cut(struct pass *pass, const struct scanner *scanner, uint64_t line,
                    const struct error *cause)
{
    struct reading *reading = pass->reading;
    struct resume_point cut_at;
    uint64_t size;

    if (pass->member)
        return reject(pass, line, cause);
    reading->source.cut_short = true;
    bool among_lines = scanner_resume_point(scanner, &cut_at) &&
                       input_is_plain(reading->input, &size) &&
                       (reading->format->resumable || cut_at.line > 1);
    if (!reading->growing || !among_lines)
        reject(pass, line, cause);
    return false;
}

static bool take_records(struct pass *pass, struct scanner *scanner, const struct stream *stream)
{
    struct record record;
    struct error err;

    for (;;) {
        enum scan_step step = scanner_next(scanner, &record, &err);
        if (step == SCAN_RECORD) {
            if (!hand_over_waiting(pass) || !hand_over(pass, record))
                return false;
            continue;
        }
        g_array_set_size(pass->waiting, 0);
        if (step == SCAN_END || step == SCAN_STOPPED)
            return step == SCAN_END;
        if (step == SCAN_CUT)
            return end_cut(pass, scanner, record.line, &err);
        if (step == SCAN_BROKEN && stream->over_limit) {
            reading_reject(pass->reading, 0, NULL, &err);
            pass->reading->stopped = true;
            return false;
        }
        if (!reject(pass, record.line, &err))
            return false;
        if (step == SCAN_BROKEN)
            return pass->member;
    }
}

static bool scan_stream(struct pass pass, struct stream *stream, struct resume_point *reached)
{
    struct reading *reading = pass.reading;
    struct scan_settings settings = {
        .shape = pass.plan->shape,
        .from = pass.member ? (struct resume_point){0} : reading->from,
        .lines = !pass.member,
        .whole_lines_only = reading->growing,
        .each = take_listed,
        .context = &pass,
    };
    pass.waiting = g_array_new(FALSE, FALSE, sizeof(struct record));
    g_array_set_clear_func(pass.waiting, release_waiting);

    struct scanner *scanner = scanner_new(stream, &settings);
    bool go_on = take_records(&pass, scanner, stream);
    if (scanner_mended(scanner) && !reading->format->is_harness)
        reading_notice(reading, "NaN and Infinity were read as absent, and NUL or half a "
                                "surrogate pair as U+FFFD");
    reading_notice_dropped(reading, scanner);
    if (!scanner_resume_point(scanner, reached))
        *reached = (struct resume_point){0};
    g_array_unref(pass.waiting);
    scanner_free(scanner);
    stream_free(stream);
    return go_on;
}

struct stream *reading_open(struct reading *reading)
{
    if (reading->format->single_pass || reading->format->resumable)
        input_last_pass(reading->input);
    return input_open(reading->input, reading->from.offset, reading->options->max_expanded_bytes);
}

bool reading_scan(struct reading *reading, const struct scan_plan *plan)
{
    struct resume_point reached;
    uint64_t size;
    bool go_on = scan_stream((struct pass){reading, plan}, reading_open(reading), &reached);

    if (reading->format->resumable && !reading->stopped && input_is_plain(reading->input, &size))
        reading->source.resume = reached;
    return go_on;
}

bool reading_scan_parquet(struct reading *reading, const struct scan_plan *plan)
{
    struct error err;
    struct resume_point reached;
    struct stream *rows =
        parquet_open(reading_open(reading), reading->options->max_expanded_bytes, &err);

    bool go_on = rows ? scan_stream((struct pass){reading, plan}, rows, &reached)
                      : reading_refuse(reading, "%s", err.message);
    if (reading->has_rejects) /* DuckDB may be missing, or out of memory */
        inventory_doubt(reading->sink->inventory);
    return go_on;
}

struct archive *reading_archive(struct reading *reading)
{
    struct error err;
    struct archive *archive =
        archive_open(reading->input, reading->options->max_expanded_bytes, &err);
    if (!archive) {
        reading->source.cut_short = err.kind == ERR_INPUT;
        reading_reject(reading, 0, NULL, &err);
    }
    return archive;
}

bool reading_scan_member(struct reading *reading, struct archive *archive, size_t index,
                         const struct scan_plan *plan)
{
    struct error err;
    struct resume_point reached;
    struct stream *stream = archive_open_member(archive, index, &err);

    if (!stream)
        return reading_reject(reading, index + 1, NULL, &err);
    return scan_stream((struct pass){reading, plan, index + 1}, stream, &reached);
}
