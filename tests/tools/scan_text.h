/* What the filter's property test and its fuzz target share. */
#ifndef TESTS_SCAN_TEXT_H
#define TESTS_SCAN_TEXT_H
#include "daemon/logs/bytes/input.h"
#include "daemon/logs/json/scan.h"

static inline bool collect_listed(void *all, const struct record *record, const struct error *flaw)
{
    json_array_append_new(all, flaw ? json_null() : json_deep_copy(record->value));
    return true;
}

/* An array of every record of the text, with null for a bad one. Records are copied, not kept, so
 * that the scanner reuses their memory as it does for a reader. */
static inline json_t *scan_text(const void *text, size_t size, const struct shape *shape)
{
    json_t *all = json_array();
    struct input *input = input_from_memory(text, size);
    struct stream *stream = input_open(input, 0, 1 << 22);
    struct scanner *scanner = scanner_new(
        stream, &(struct scan_settings){
                    .shape = shape, .lines = true, .each = collect_listed, .context = all});
    enum scan_step step = SCAN_RECORD;

    while (step == SCAN_RECORD || step == SCAN_SKIPPED) {
        struct record record;
        struct error err;
        step = scanner_next(scanner, &record, &err);
        if (step != SCAN_END)
            collect_listed(all, &record, step == SCAN_RECORD ? NULL : &err);
    }
    scanner_free(scanner);
    stream_free(stream);
    input_free(input);
    return all;
}
#endif
