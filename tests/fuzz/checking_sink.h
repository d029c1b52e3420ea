/* A sink that takes any source, and checks the text of rejects and notices. */
#ifndef TESTS_FUZZ_CHECKING_SINK_H
#define TESTS_FUZZ_CHECKING_SINK_H
#include "daemon/logs/reading/sink.h"
#include "tests/fuzz/fuzz.h"

static bool pass_source(struct sink *sink, const struct source *source, struct error *err)
{
    (void)sink, (void)source, (void)err;
    return true;
}

static void check_text(struct sink *sink, const char *text)
{
    (void)sink;
    g_assert(*text);
    ASSERT_UTF8(text);
}

static bool check_reject(struct sink *sink, const struct reject *reject, struct error *err)
{
    (void)err;
    check_text(sink, reject->message);
    return true;
}

static bool pass_record(struct sink *sink, const void *record, uint64_t line, struct error *err)
{
    (void)sink, (void)line, (void)err;
    return record != NULL;
}

static struct sink checking_sink(typeof(((struct sink *)NULL)->run) take_run)
{
    return (struct sink){pass_source, take_run,    check_reject,
                         check_text,  pass_source, .record = pass_record};
}
#endif
