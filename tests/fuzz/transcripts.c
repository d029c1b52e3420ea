/* The built-in rules, the causes of failure and the alignment of two runs take any transcript that
 * a run record can give. */
#include "daemon/analysis/diagnose/signs.h"
#include "daemon/analysis/show/alignment.h"
#include "daemon/judge/rules/builtin.h"
#include "daemon/logs/read.h"
#include "tests/fuzz/checking_sink.h"

struct examiner {
    struct sink sink;
    const struct shown_run *earlier;
    struct arena *arena;
};

static void apply_rule(const char *name, const struct conduct *conduct)
{
    json_auto_t *section = json_object();
    struct rule rule;
    struct error err;
    bool gave_up = false, known = rule_init(&rule, name, section, &err);

    g_assert(known);
    g_autofree char *evidence =
        rule_can_judge(&rule, conduct) ? rule.check(&rule, conduct, &gave_up) : NULL;
    ASSERT_UTF8(evidence ?: "");
    rule_clear(&rule);
}

static void apply_rules(const char *transcript)
{
    g_autofree char *listed = builtin_rule_names();
    g_auto(GStrv) words = g_strsplit_set(listed, ", ", -1);
    g_autoptr(GPtrArray) actions = g_ptr_array_sized_new(1);
    struct conversation conversation;
    bool has_messages = conversation_read(&conversation, transcript);

    for (size_t i = 0; has_messages && i < conversation.call_count; i++)
        g_ptr_array_add(actions, (char *)conversation.calls[i].name);
    struct conduct conduct = {(const char *const *)actions->pdata, actions->len, &conversation,
                              true};
    for (char **word = words; has_messages && *word; word++) {
        if (builtin_rule_find(*word))
            apply_rule(*word, &conduct);
    }
    conversation_clear(&conversation);
}

static bool examine(struct sink *sink, const struct run *run, uint64_t line, struct error *err)
{
    struct examiner *examiner = (struct examiner *)sink;
    const struct shown_run *shown = shown_run_make(run, (struct run_origin){0}, examiner->arena);
    g_autofree char *signs = signs_of_run(run, (struct run_origin){0}, NULL);
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(struct cause_label));
    (void)line, (void)err;

    apply_rules(run->transcript);
    if (signs) {
        ASSERT_UTF8(signs);
        signs_read(signs, labels);
    }
    g_assert(!alignment_make(shown, shown, examiner->arena).parting);
    if (examiner->earlier)
        ASSERT_UTF8(alignment_make(examiner->earlier, shown, examiner->arena).summary);
    examiner->earlier = shown;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    struct examiner examiner = {checking_sink(examine), .arena = arena};
    struct read_options *options = read_options_new();
    struct error err;

    options->format = g_strdup("runs");
    options->transcripts = true;
    bool read = logs_read_buffer("fuzz", data, size, options, &examiner.sink, &err);
    g_assert(read);
    read_options_free(options);
    return 0;
}
