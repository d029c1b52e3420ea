/* Every reader takes any bytes, and each run that one yields reads back from its own record. */
#include <math.h>
#include <stdlib.h>

#include "daemon/logs/read.h"
#include "daemon/logs/record/fields/write.h"
#include "tests/fuzz/checking_sink.h"

enum { MOST_EXPANDED = 1 << 20 };

struct collector {
    struct sink sink;
    GString *records;
};

static bool collect(struct sink *sink, const struct run *run, uint64_t line, struct error *err)
{
    GString *records = ((struct collector *)sink)->records;
    (void)line, (void)err;

    g_assert(!isinf(run->score) && !(run->confidence < 0 || run->confidence > 1));
    run_write_json(records, run);
    g_string_append_c(records, '\n');
    return true;
}

static GString *records_of(const void *data, size_t size, const struct read_options *options)
{
    struct collector collector = {checking_sink(collect), g_string_new(NULL)};
    struct error err;
    bool read = logs_read_buffer("fuzz", data, size, options, &collector.sink, &err);

    g_assert(read && g_utf8_validate(collector.records->str, collector.records->len, NULL));
    return collector.records;
}

static void describe_other_log(struct read_options *options)
{
    static const char *const pairs[][2] = {
        {"records", "results"},    {"field", "task=@key"},
        {"field", "success=ok"},   {"field", "batch=@document.name"},
        {"where", "split!=dev"},   {"true", "solved"},
        {"missing", "pending"},    {"scale", "score=0.5"},
        {"violation", "safe=high"}};
    struct error err;

    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        bool set = read_options_set(options, pairs[i][0], pairs[i][1], &err);
        g_assert(set);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct read_options *named = read_options_new(), *plain = read_options_new();

    named->benchmark = g_strdup("b");
    named->agent = size % 4 ? g_strdup("a") : NULL;
    named->max_expanded_bytes = MOST_EXPANDED;
    if (size % 8 == 1)
        g_hash_table_insert(named->fields, g_strdup("tags.x"), g_strdup("actions[-1].name"));
    named->transcripts = plain->transcripts = size % 2;
    if (size % 8 == 2)
        describe_other_log(named);
    plain->format = g_strdup("runs");

    g_autoptr(GString) first = records_of(data, size, named);
    g_autoptr(GString) second = records_of(first->str, first->len, plain);
    g_assert_cmpstr(first->str, ==, second->str);
    read_options_free(named);
    read_options_free(plain);
    return 0;
}
