#include "daemon/logs/recognise.h"

#include <pthread.h>
#include <string.h>

#include "daemon/logs/formats/table.h"
#include "daemon/logs/record/pattern.h"

enum {
    QUICK_LOOK_BYTES = 1 << 18,
    RECORDS_TRIED = 100,
    OUTLINE_DEPTH = 5,
    MEMBERS_NAMED = 8,
};

static struct shape *outline;

static void make_outline(void)
{
    outline = shape_new_outline(OUTLINE_DEPTH);
}

static bool decide(struct recognition *seen, int verdict, const struct format *format)
{
    seen->verdict = verdict;
    seen->format = format;
    return true;
}

static bool may_be(const struct format *format, const struct read_options *options)
{
    if (options->format)
        return g_str_equal(options->format, format->name);
    return !format->yields_to_fields || !g_hash_table_contains(options->fields, "task");
}

static bool ask_formats(struct recognition *seen, const struct read_options *options)
{
    const struct format *const *format;

    for (format = format_table; *format; format++) {
        if (may_be(*format, options) && (*format)->is_companion &&
            (*format)->is_companion(&seen->start))
            return decide(seen, SEEN_COMPANION, *format);
    }
    for (format = format_table; *format; format++) {
        if (may_be(*format, options) && (*format)->recognises(&seen->start))
            return decide(seen, SEEN_LOG, *format);
    }
    return false;
}

/* The first record stays in struct source_start unless a later one is recognised. */
static bool ask_about(struct recognition *seen, json_t *record, const struct read_options *options)
{
    json_t *first = (json_t *)seen->start.record;

    seen->start.record = record;
    bool known = ask_formats(seen, options);
    if (known || !first) {
        json_incref(record);
        json_decref(first);
    } else {
        seen->start.record = first;
    }
    return known;
}

/* Returns how the scan ended. */
static enum scan_step ask_about_records(struct recognition *seen, struct input *input,
                                        const struct read_options *options, uint64_t most_bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_outline);
    struct scan_settings settings = {.shape = outline, .most_bytes = most_bytes, .lines = true};
    struct stream *stream = input_open(input, 0, options->max_expanded_bytes);
    struct scanner *scanner = scanner_new(stream, &settings);
    enum scan_step step = SCAN_RECORD;

    seen->fault.kind = ERR_NONE;
    for (int i = 0; i < RECORDS_TRIED && (step == SCAN_RECORD || step == SCAN_SKIPPED); i++) {
        struct record record;
        struct resume_point place;
        struct error err;
        step = scanner_next(scanner, &record, &err);
        seen->start.whole = step == SCAN_RECORD;
        seen->start.in_array = !scanner_resume_point(scanner, &place);
        if (i == 0 && step == SCAN_END)
            seen->verdict = SEEN_NOTHING;
        else if (i == 0 && step != SCAN_RECORD)
            seen->fault = err;
        if (record.value && ask_about(seen, record.value, options))
            break;
    }
    scanner_free(scanner);
    stream_free(stream);
    return step;
}

/* False when not even the first bytes can be read. */
static bool read_head(struct recognition *seen, struct input *input,
                      const struct read_options *options)
{
    char *head = g_malloc(SOURCE_START_SIZE + 1);
    size_t size = 0;
    struct stream *stream = input_open(input, 0, options->max_expanded_bytes);
    bool read = stream->read(stream, head, SOURCE_START_SIZE, &size, &seen->fault);

    seen->cut_short = stream->cut_short;
    stream_free(stream);
    head[size] = '\0';
    seen->start.head = head;
    seen->start.head_size = size;

    const char *start = head + (g_str_has_prefix(head, "\xef\xbb\xbf") ? 3 : 0);
    start += strspn(start, " \t\r\n");
    seen->is_json = *start == '{' || (*start == '[' && !g_ascii_isalnum(start[1]));
    return read || size > 0;
}

static void look_at_json(struct recognition *seen, struct input *input,
                         const struct read_options *options)
{
    enum scan_step step = ask_about_records(seen, input, options, QUICK_LOOK_BYTES);
    bool may_go_on = seen->start.head_size == SOURCE_START_SIZE;

    if (!seen->format && may_go_on &&
        ((step == SCAN_CUT && seen->is_json) || seen->verdict == SEEN_NOTHING)) {
        seen->verdict = SEEN_UNKNOWN;
        json_decref((json_t *)g_steal_pointer(&seen->start.record));
        step = ask_about_records(seen, input, options, 0);
    }
    seen->cut_short |= step == SCAN_CUT && seen->is_json;
}

/* A README or a console log that lies among logs may quote records, which are then not runs. */
static bool is_prose(const struct source_start *start)
{
    static struct pattern name = {"(?i)\\.(?:md|markdown|rst|log|html?|py|sh|ya?ml|toml)$"};
    return start->root && start->head_size && pattern_matches(&name, start->path);
}

void recognise(struct recognition *seen, struct input *input, struct source_start place,
               const struct read_options *options)
{
    *seen = (struct recognition){.start = place};
    if (!read_head(seen, input, options))
        return;
    if (!seen->is_json)
        ask_formats(seen, options);
    if (seen->verdict != SEEN_COMPANION && !seen->is_json && is_prose(&seen->start)) {
        decide(seen, SEEN_UNKNOWN, NULL);
        return;
    }
    if (seen->format)
        return;
    look_at_json(seen, input, options);
    if (!seen->format && seen->is_json && !seen->start.record)
        ask_formats(seen, options);
}

void recognition_clear(struct recognition *seen)
{
    json_decref((json_t *)seen->start.record);
    g_free((char *)seen->start.head);
}

static char *member_names(const json_t *record)
{
    GString *names = g_string_new(NULL);
    const char *name;
    const json_t *value;
    int count = 0;

    json_object_foreach ((json_t *)record, name, value) {
        if (count == MEMBERS_NAMED)
            return g_string_free(g_string_append(names, ", ..."), FALSE);
        g_string_append_printf(names, "%s%.40s", count++ ? ", " : "", name);
    }
    return g_string_free(names, FALSE);
}

/* The first member that is an array of objects, or NULL. */
static const char *listing_member(const json_t *record)
{
    const char *name;
    const json_t *value;

    json_object_foreach ((json_t *)record, name, value) {
        if (json_is_object(json_array_get(value, 0)))
            return name;
    }
    return NULL;
}

static const char *hint_for(const struct source_start *start)
{
    static struct pattern json_name = {"(?i)\\.(?:jsonl?|ndjson)(?:\\.gz|\\.zst)?$"};
    const char *head = start->head;

    if (g_str_has_prefix(head, "\xff\xfe") || g_str_has_prefix(head, "\xfe\xff"))
        return "it is UTF-16; save it as UTF-8";
    if (g_str_has_prefix(head, "PK"))
        return "unpack a zip archive, or save a workbook as CSV";
    if (memchr(head, '\0', start->head_size))
        return "it is not UTF-8 text; unpack it, or convert it to JSON Lines or CSV";
    if (start->path && pattern_matches(&json_name, start->path))
        return "despite its name, it does not start as JSON does, with '{' or '['";
    return "a table needs a header with the columns agent, benchmark, task, trial and success; "
           "give other names with --field, as in --field task=COLUMN";
}

static bool holds_votes(const struct source_start *start)
{
    static struct pattern names = {
        "(?is)^(?=.*?(?:\\b|g1_)winner\\b)(?=.*?\\b(?:left|model_a|model_1)\\b)"};
    g_autofree char *text = g_utf8_make_valid(start->head, (gssize)strcspn(start->head, "\n"));

    return !memchr(start->head, '\0', start->head_size) && pattern_matches(&names, text);
}

void recognition_explain(const struct recognition *seen, struct error *err)
{
    const struct source_start *start = &seen->start;

    if (seen->fault.kind && (seen->is_json || !start->head_size || seen->fault.kind != ERR_INPUT)) {
        *err = seen->fault;
    } else if (seen->verdict == SEEN_NOTHING) {
        error_set(err, ERR_INPUT, "it is empty");
    } else if (holds_votes(start)) {
        error_set(err, ERR_INPUT, "it holds votes between agents, which 'relix preferences' reads");
    } else if (seen->is_json && start->record) {
        g_autofree char *names = member_names(start->record);
        const char *listing = start->in_array ? NULL : listing_member(start->record);
        error_set(err, ERR_INPUT,
                  "unknown format (JSON with the fields %s); if it holds runs, say where their "
                  "fields are, as in --field task=PATH --field success=PATH%s%.40s",
                  *names ? names : "{}", listing ? ", and what lists them, as in --records " : "",
                  listing ?: "");
    } else {
        error_set(err, ERR_INPUT, "unknown format: %s", hint_for(start));
    }
}
