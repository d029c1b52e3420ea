/* Reads logs with no database and prints what the readers yield, one JSON value a line.
 *
 *   read-logs [--OPTION=VALUE]... [--count] [--upload] [--from=OFFSET,LINE] PATH...
 *
 * --count leaves single records out, --upload reads each file as a buffer, and --from as a growing
 * one.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "daemon/base/json.h"
#include "daemon/logs/read.h"
#include "daemon/logs/record/fields/write.h"

struct printer {
    struct sink sink;
    GString *text;
    bool count_only, upload, growing;
    struct resume_point from;
    json_int_t runs;
};

static bool print(json_t *value)
{
    json_dumpf(value, stdout, JSON_COMPACT);
    json_decref(value);
    return putchar('\n') != EOF;
}

static bool begin(struct sink *sink, const struct source *source, struct error *err)
{
    (void)source, (void)err;
    ((struct printer *)sink)->runs = 0;
    return true;
}

static bool print_run(struct sink *sink, const struct run *run, uint64_t line, struct error *err)
{
    struct printer *printer = (struct printer *)sink;
    (void)err;

    printer->runs++;
    if (printer->count_only)
        return true;
    run_write_json(g_string_truncate(printer->text, 0), run);
    if (run->former)
        run_write_json(g_string_append(printer->text, ",\"former\":"), run->former);
    return printf("{\"line\":%" PRIu64 ",\"run\":%s}\n", line, printer->text->str) > 0;
}

static bool print_reject(struct sink *sink, const struct reject *reject, struct error *err)
{
    (void)err;
    if (((struct printer *)sink)->count_only && reject->line)
        return true;
    return print(json_pack("{s:{s:I, s:s?, s:s, s:b}}", "reject", "line", (json_int_t)reject->line,
                           "field", reject->field, "message", reject->message, "over_limit",
                           reject->over_limit));
}

static void print_notice(struct sink *sink, const char *text)
{
    (void)sink;
    print(json_pack("{s:s}", "notice", text));
}

static bool print_source(struct sink *sink, const struct source *source, struct error *err)
{
    (void)err;
    return print(json_pack("{s:{s:s, s:s?, s:s, s:I, s:I, s:b, s:b, s:[I, I]}}", "source", "name",
                           source->name, "format", source->format, "digest", source->digest,
                           "bytes", (json_int_t)source->bytes, "runs",
                           ((struct printer *)sink)->runs, "companion", source->companion,
                           "cut_short", source->cut_short, "resume",
                           (json_int_t)source->resume.offset, (json_int_t)source->resume.line));
}

static bool set_option(struct printer *printer, struct read_options *options, const char *option,
                       struct error *err)
{
    const char *equals = strchrnul(option, '=');
    g_autofree char *name = g_strndup(option, equals - option);
    const char *value = equals + (*equals != '\0');
    char *rest;

    if (g_str_equal(name, "count"))
        return printer->count_only = true;
    if (g_str_equal(name, "upload"))
        return printer->upload = true;
    if (g_str_equal(name, "max-expanded")) {
        options->max_expanded_bytes = g_ascii_strtoull(value, NULL, 10);
        return true;
    }
    if (g_str_equal(name, "only-benchmark")) {
        options->only_benchmark = g_strdup(value);
        return true;
    }
    if (!g_str_equal(name, "from"))
        return read_options_set(options, name, value, err);
    printer->from.offset = g_ascii_strtoull(value, &rest, 10);
    printer->from.line = *rest ? g_ascii_strtoull(rest + 1, NULL, 10) : 0;
    return printer->growing = true;
}

static bool read_one(struct printer *printer, const struct read_options *options, const char *path,
                     struct error *err)
{
    g_autofree char *data = NULL;
    size_t size;

    if (printer->growing)
        return logs_read_growing(path, printer->from, options, &printer->sink, err);
    if (!printer->upload)
        return logs_read_path(path, options, &printer->sink, err);
    if (!g_file_get_contents(path, &data, &size, NULL))
        return error_errno(err, "cannot read %s", path);
    return logs_read_buffer(path, data, size, options, &printer->sink, err);
}

int main(int argc, char **argv)
{
    struct printer printer = {{begin, print_run, print_reject, print_notice, print_source},
                              g_string_new(NULL)};
    struct read_options *options = read_options_new();
    struct error err = {0};
    bool done = true;

    for (int i = 1; done && i < argc; i++) {
        done = g_str_has_prefix(argv[i], "--") ? set_option(&printer, options, argv[i] + 2, &err)
                                               : read_one(&printer, options, argv[i], &err);
    }
    if (!done)
        fprintf(stderr, "%s\n", err.message);
    read_options_free(options);
    g_string_free(printer.text, TRUE);
    return done ? 0 : 2;
}
