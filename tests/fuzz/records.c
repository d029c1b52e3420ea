/* The readers of records that are not runs take any bytes. */
#include "daemon/logs/read.h"
#include "daemon/logs/record/kinds/annotation_record.h"
#include "daemon/logs/record/kinds/label_record.h"
#include "daemon/logs/record/kinds/logprob_record.h"
#include "daemon/logs/record/kinds/vote_record.h"
#include "tests/fuzz/checking_sink.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct record_kind *const kinds[] = {&annotation_kind, &label_kind, &vote_kind,
                                               &text_kind, &logprob_kind};
    struct read_options *options = read_options_new();
    struct sink sink = checking_sink(NULL);
    struct error err;

    options->benchmark = size % 2 ? g_strdup("b") : NULL;
    options->max_expanded_bytes = 1 << 20;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        options->kind = kinds[i];
        bool read = logs_read_buffer("fuzz", data, size, options, &sink, &err);
        g_assert(read);
    }
    read_options_free(options);
    return 0;
}
