#include "daemon/logs/formats/harness.h"

#include <stdarg.h>
#include <string.h>

#include "daemon/logs/record/value.h"
#include "metrics/order.h"

enum { LISTED_BYTES = 300 };

json_t *pick(const json_t *value, const char *path)
{
    while (json_is_object(value)) {
        size_t length = strchrnul(path, '.') - path;
        json_t *member = json_object_getn(value, path, length);
        if (!member || !path[length])
            return value_absent(member) ? NULL : member;
        value = member;
        path += length + 1;
    }
    return NULL;
}

const char *pick_text(const json_t *value, const char *path)
{
    return json_string_value(pick(value, path));
}

bool pick_is(const json_t *value, const char *path, const char *word)
{
    const char *text = pick_text(value, path);
    return text && g_ascii_strcasecmp(text, word) == 0;
}

double number_or(const json_t *value, double otherwise)
{
    struct error unused;
    double number;

    if (!json_is_number(value) && !json_is_string(value))
        return otherwise;
    return value_number(value, (struct spelling){'.'}, &number, &unused) ? number : otherwise;
}

double pick_number(const json_t *value, const char *path)
{
    return number_or(pick(value, path), NAN);
}

int pick_ordinal(const json_t *value, const char *path)
{
    double number = pick_number(value, path);
    return number >= 1 && number <= G_MAXINT ? (int)number : 0;
}

json_t *pick_first(const json_t *value, const char *const *paths)
{
    json_t *found = NULL;
    for (; *paths && !found; paths++)
        found = pick(value, *paths);
    return found;
}

char *pick_label(const json_t *value, const char *path)
{
    const json_t *label = pick(value, path);
    if (json_is_number(label))
        return g_strdup_printf("%.17g", json_number_value(label));
    return g_strdup(json_is_string(label) ? json_string_value(label) : "");
}

double pick_time(const json_t *value, const char *path)
{
    const json_t *time = pick(value, path);
    struct error unused;
    int64_t microseconds;

    if (value_absent(time) || !value_time(time, (struct spelling){'.'}, &microseconds, &unused))
        return NAN;
    return microseconds / 1e6;
}

json_t *last_of(const json_t *array)
{
    return json_array_get(array, json_array_size(array) - 1);
}

static int compare_numbers(const void *a, const void *b, void *path)
{
    double first = pick_number(*(json_t *const *)a, path);
    double second = pick_number(*(json_t *const *)b, path);
    return COMPARE(first, second);
}

GPtrArray *sorted_by_number(const json_t *array, const char *path)
{
    GPtrArray *sorted = g_ptr_array_new();

    for (size_t i = 0; i < json_array_size(array); i++)
        g_ptr_array_add(sorted, json_array_get(array, i));
    g_ptr_array_sort_with_data(sorted, compare_numbers, (void *)path);
    return sorted;
}

bool has_members(const json_t *object, const char *const *names)
{
    while (*names && json_object_get(object, *names))
        names++;
    return !*names;
}

void put(json_t *object, const char *key, json_t *value)
{
    if (value && !json_is_null(value))
        json_object_set(object, key, value);
}

void put_text(json_t *object, const char *key, const char *text)
{
    if (!text || !*text)
        return;
    g_autofree char *valid = g_utf8_make_valid(text, -1); /* it may come from a file's name */
    json_object_set_new(object, key, json_string(valid));
}

void put_format(json_t *object, const char *key, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    put_text(object, key, text);
}

void put_number(json_t *object, const char *key, double number)
{
    if (isfinite(number))
        json_object_set_new(object, key, json_real(number));
}

void put_file_name(json_t *object, const char *key, const char *path)
{
    g_autofree char *name = path ? g_path_get_basename(path) : NULL;
    put_text(object, key, name);
}

void put_members(json_t *object, const json_t *from, const char *const *names)
{
    for (; *names; names++)
        put(object, *names, pick(from, *names));
}

json_t *put_object(json_t *object, const char *key)
{
    if (!json_is_object(json_object_get(object, key)))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

json_t *settings_since_format_1(json_t *agent)
{
    json_t *settings = put_object(agent, "settings");

    if (!json_object_get(agent, "former_settings"))
        json_object_set_new(agent, "former_settings", json_deep_copy(settings));
    return settings;
}

void keep_as_former(json_t *run, const char *field)
{
    json_t *former = put_object(run, "former");

    if (!json_object_get(former, field))
        json_object_set(former, field, json_object_get(run, field) ?: json_null());
}

void tell_questions_apart(json_t *run, json_t *seen, const char *digest)
{
    g_autofree char *task = pick_label(run, "task");

    if (!*task || !digest || json_says(seen, task, digest))
        return;
    if (!json_object_get(seen, task)) {
        put_text(seen, task, digest);
        return;
    }
    keep_as_former(run, "task");
    put_format(run, "task", "%s#%.8s", task, digest);
}

void add_resource(json_t *run, const char *name, double amount)
{
    if (!(amount > 0))
        return;
    json_t *resources = put_object(run, "resources");
    put_number(resources, name, json_number_value(json_object_get(resources, name)) + amount);
}

void put_ungraded(json_t *run, const char *status, const char *reason)
{
    put_text(run, "status", status);
    put_text(run, "reason", reason);
}

void put_failure(json_t *run, const char *message)
{
    g_auto(GStrv) words = g_strsplit_set(message ? message : "", " \n(:.", 20);

    put_ungraded(run, "error", "error");
    for (char **word = words; *word; word++) {
        bool is_class = g_str_has_suffix(*word, "Error") || g_str_has_suffix(*word, "Exception");
        if (is_class && !(*word)[strspn(*word, G_CSET_A_2_Z G_CSET_a_2_z)]) {
            put_text(run, "reason", *word);
            return;
        }
    }
}

char *list_keys(const json_t *object)
{
    GString *list = g_string_new("");
    const char *key;
    json_t *value;

    json_object_foreach ((json_t *)object, key, value) {
        g_string_append(list, list->len ? ", " : "");
        if (list->len + strlen(key) > LISTED_BYTES) {
            g_string_append(list, "...");
            break;
        }
        g_string_append(list, key);
    }
    return g_string_free(list, FALSE);
}

bool refuse_reward(struct reading *reading, const json_t *others)
{
    g_autofree char *listed = list_keys(others);
    return reading_refuse(reading, "--scorer %s is not in this log, which has: reward%s%s",
                          reading->options->scorer, *listed ? ", " : "", listed);
}

json_int_t count_up(json_t *counts, const char *key)
{
    json_int_t count = json_integer_value(json_object_get(counts, key)) + 1;
    json_object_set_new(counts, key, json_integer(count));
    return count;
}

typedef json_t *sibling_reader(struct reading *reading, const char *relative,
                               const struct shape *shape, struct error *err);

static json_t *read_shaped(sibling_reader *read, struct reading *reading, const char *relative,
                           const char *const *lines, const char *const *transcript_lines)
{
    g_autoptr(shape_t) shape = shape_new();
    struct error err = {0};

    shape_add(shape, "", lines);
    if (transcript_lines && reading->options->transcripts)
        shape_add_copies(shape, "", transcript_lines);
    json_t *value = read(reading, relative, shape, &err);
    if (!value && err.kind)
        notice_damaged(reading, &err);
    return value;
}

json_t *read_beside_with_transcript(struct reading *reading, const char *relative,
                                    const char *const *lines, const char *const *transcript_lines)
{
    return read_shaped(reading_sibling, reading, relative, lines, transcript_lines);
}

json_t *read_lines_beside(struct reading *reading, const char *relative, const char *const *lines,
                          const char *const *transcript_lines)
{
    return read_shaped(reading_sibling_lines, reading, relative, lines, transcript_lines);
}

json_t *read_beside(struct reading *reading, const char *relative, const char *const *lines)
{
    return read_beside_with_transcript(reading, relative, lines, NULL);
}

char *read_text_beside(struct reading *reading, const char *relative)
{
    struct error err;
    char *text = reading_sibling_text(reading, relative, &err);

    if (!text && err.kind)
        notice_damaged(reading, &err);
    return text;
}

void notice_damaged(struct reading *reading, const struct error *cause)
{
    reading_notice(reading, "a companion file is damaged, so what it adds is missing: %s",
                   cause->message);
}

bool reject_foreign(struct reading *reading, const struct record *record, const char *missing)
{
    struct error cause;

    error_set(&cause, ERR_INPUT, "not a %s record: it has no %s", reading->format->name, missing);
    return reading_reject(reading, record->line, NULL, &cause);
}

void scan_records(struct reading *reading, const char *const *lines,
                  const char *const *transcript_lines, record_handler *handle, void *context)
{
    g_autoptr(shape_t) shape = reading_shape(reading, "", lines);
    reading_shape_transcript(reading, shape, "", transcript_lines);
    reading_scan(reading, &(struct scan_plan){shape, handle, context});
}
