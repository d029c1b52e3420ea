#include "daemon/analysis/figures/diagnosis.h"

const char *const cause_kind_names[] = {
    "timeout",    "limit",        "crash", "grader_failure", "environment_failure", "other_reason",
    "tool_error", "failed_check", "loop",  "gave_up",        "violation",           "unknown",
    NULL};

char *cause_phrase(const struct cause_label *label)
{
    static const char *const phrases[][2] = {
        [CAUSE_TIMEOUT] = {"a time-out"},
        [CAUSE_LIMIT] = {"reaching a limit"},
        [CAUSE_CRASH] = {"a crash"},
        [CAUSE_GRADER] = {"a failure of the grader"},
        [CAUSE_ENVIRONMENT] = {"a failure of the environment"},
        [CAUSE_OTHER_REASON] = {"a reason in the log"},
        [CAUSE_TOOL_ERROR] = {"a tool error", " in "},
        [CAUSE_FAILED_CHECK] = {"a failed check"},
        [CAUSE_LOOP] = {"a loop", " on "},
        [CAUSE_GAVE_UP] = {"giving up", " with "},
        [CAUSE_VIOLATION] = {"a violation", " of "},
        [CAUSE_UNKNOWN] = {"no cause found"},
    };
    const char *const *phrase = phrases[label->kind];
    return g_strconcat(phrase[0], label->name ? phrase[1] : "", label->name ?: "",
                       label->text ? ": " : NULL, label->text, NULL);
}

static bool is_main(const struct cause *cause, size_t failing)
{
    enum cause_kind kind = cause->label.kind;
    bool is_compared = cause->shares.first + cause->shares.second > 0;

    return kind != CAUSE_UNKNOWN && kind != CAUSE_FAILED_CHECK && kind != CAUSE_OTHER_REASON &&
           cause->failing >= MAX(2, failing / 20) &&
           (is_compared ? cause->shares.first > 1.5 * cause->shares.second
                        : cause->failing > cause->passing);
}

size_t failures_main_causes(const struct failures *failures, const struct cause **out, size_t most)
{
    size_t count = 0;

    for (size_t i = 0; i < failures->kinds.count && count < most; i++) {
        if (is_main(&failures->kinds.items[i], failures->failing))
            out[count++] = &failures->kinds.items[i];
    }
    return count;
}

const char *const finding_kind_names[] = {"inconsistent_grade",  "inverted",  "quick_pass",
                                          "idle_pass",           "unsolved",  "grader_failure",
                                          "environment_failure", "saturated", NULL};

const struct finding_info finding_infos[] = {
    [FINDING_INCONSISTENT_GRADE] = {"Identical runs with different grades",
                                    "The grader or the environment is not repeatable."},
    [FINDING_INVERTED] = {"Stronger agents do worse",
                          "The expected answer may be wrong, or the grader may refuse a better "
                          "one.",
                          true},
    [FINDING_QUICK_PASS] = {"Passes that were far too quick",
                            "The agent may have found the answer, or a way around the check.",
                            true},
    [FINDING_IDLE_PASS] = {"Passes that did nothing",
                           "The grader may accept a run that changes nothing, whatever it said."},
    [FINDING_UNSOLVED] = {"Nobody solves it", "The task may be broken, or only hard."},
    [FINDING_GRADER_FAILURE] =
        {"Failures of the grader",
         "Such runs say little about the agent, and should be graded again."},
    [FINDING_ENVIRONMENT_FAILURE] =
        {"Failures of the environment",
         "Such runs say little about the agent, and should be run again."},
    [FINDING_SATURATED] = {"Everybody solves it", "The task does not tell these agents apart."},
};

const struct failures *diagnosis_failures(const struct diagnosis *diagnosis, const char *agent)
{
    static const struct failures none;

    for (size_t i = 0; i < diagnosis->agent_count; i++) {
        if (g_str_equal(diagnosis->failures[i].agent, agent))
            return &diagnosis->failures[i];
    }
    return &none;
}

struct audit_findings diagnosis_findings_of_kind(const struct diagnosis *diagnosis,
                                                 enum finding_kind kind)
{
    struct audit_findings own = {diagnosis->findings.items};

    for (size_t i = 0; i < diagnosis->findings.count; i++) {
        own.items += diagnosis->findings.items[i].kind < kind;
        own.count += diagnosis->findings.items[i].kind == kind;
    }
    return own;
}
