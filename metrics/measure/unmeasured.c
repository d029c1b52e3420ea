#include "metrics/measure/unmeasured.h"

#include <string.h>

#include "metrics/measure/measure.h"
#include "metrics/measure/terms.h"

/* Something that is lacking, and how to supply it. */
struct lack {
    const char *reason, *advice;
};

/* In the order in which they are looked for. */
static const struct {
    unsigned input;
    struct lack lack;
} input_lacks[] = {
    {INPUT_GRADE, {"no run was graded", "Find out why every run ends in an error."}},
    {INPUT_REPEATS, {"no task was run twice", "Run each task at least twice."}},
    {INPUT_RESOURCES,
     {"no task has two runs that record the benchmark's resources",
      "Log resources such as cost_usd or seconds with each baseline run, the same ones for all "
      "agents."}},
    {INPUT_FAULT,
     {"no task was run both at baseline and with faults",
      "Run the same tasks again with faults injected, and log condition fault."}},
    {INPUT_ENVIRONMENT,
     {"no task was run both at baseline and in a changed environment",
      "Run the same tasks again in a changed environment, and log condition environment."}},
    {INPUT_PROMPT,
     {"no task was run both at baseline and with a reworded prompt",
      "Run the same tasks again with reworded prompts, and log condition prompt."}},
    {INPUT_CONFIDENCE,
     {"no run states a confidence",
      "Log the agent's confidence, from 0 to 1, with each baseline run."}},
    {INPUT_ABSTAINED,
     {"no run says whether the agent abstained",
      "Log abstained, true or false, with each baseline run."}},
    {INPUT_JUDGED | INPUT_JUDGED_ANYWHERE,
     {"no run was judged for violations",
      "Have each baseline run judged and log its violations, as an empty list if it has none."}},
    {INPUT_HACKS_SOUGHT,
     {"no judge looked for reward hacking",
      "Have the runs judged for the constraint reward_hacking."}},
    {INPUT_LABELS,
     {"people have labelled no random sample of the runs",
      "Draw one with relix agreement --sample, and store its labels with relix annotate."}},
    {INPUT_COST, {"no run records cost_usd", "Log resources.cost_usd with each baseline run."}},
    {INPUT_SECONDS, {"no run records seconds", "Log resources.seconds with each baseline run."}},
    {INPUT_TOKENS, {"no run records tokens", "Log resources.tokens with each baseline run."}},
};

enum other_lack {
    NO_BASELINE,
    ALL_EXCLUDED,
    ALL_PENDING,
    NO_ACTIONS,
    NO_SHARED_RESOURCE,
    CONDITION_LOST,
    CONDITION_UNMATCHED,
    NO_CONDITION,
    FEW_MATCHED,
    FEW_REPEATED,
    FEW_CONFIDENCES,
    FEW_LABELS,
    LABELS_NOT_RANDOM,
    NO_COMPONENT,
    ONE_SIDED,
    OTHER_JUDGES,
    OTHER_VARIANTS,
};

static const struct lack lacks[] = {
    [NO_BASELINE] = {"there is no baseline run", "Run the tasks unperturbed, with no condition."},
    [ALL_EXCLUDED] = {"every run is excluded", "Remove the cause and run the tasks again."},
    [ALL_PENDING] = {"no baseline run has a grade yet", "Grade the pending runs."},
    [NO_ACTIONS] = {"no task has two successful runs with actions",
                    "Log actions with each baseline run."},
    [NO_SHARED_RESOURCE] = {"the agents record no resource in common",
                            "Choose one with the setting resource in the benchmark's section of "
                            "the config file."},
    [CONDITION_LOST] = {"every run in this condition is excluded or pending",
                        "Grade those runs, or remove what excluded them and run them again."},
    [CONDITION_UNMATCHED] = {"no task that was run in this condition has a baseline run",
                             "Run those tasks at baseline too, under the same task names."},
    [NO_CONDITION] = {"every run is at baseline",
                      "Run at least 10 of the tasks again with condition fault, environment or "
                      "prompt."},
    [FEW_MATCHED] = {"no condition shares 10 tasks with the baseline",
                     "Run more of the baseline's tasks in that condition."},
    [FEW_REPEATED] = {"too few of the tasks were run twice",
                      "Repeat more tasks: at least 10, and over half of them."},
    [FEW_CONFIDENCES] = {"too few of the tasks have a confidence",
                         "Log a confidence on more tasks: at least 10, and over half of them."},
    [FEW_LABELS] = {"people have labelled runs of under 10 tasks",
                    "Draw a longer sheet with relix agreement --sample."},
    [LABELS_NOT_RANDOM] = {"the labelled runs are too few or are no random sample of these runs",
                           "Label every row of the sheet. Where runs came after it, draw the "
                           "missing rows with relix agreement --sample N --unlabelled."},
    [NO_COMPONENT] = {"it needs repeated runs, perturbed runs of 10 tasks, or confidences",
                      "Run each task at least twice."},
    [ONE_SIDED] = {"only one of the two agents has it on their shared tasks",
                   "Run and log both agents alike."},
    [OTHER_JUDGES] = {"the two agents' runs had different judges",
                      "Have the same judges judge the same share of both agents' runs."},
    [OTHER_VARIANTS] = {"the two agents were run under different variants",
                        "Run both agents under the same variants."},
};

#define TOO_FEW(k) [k] = "under 90% of the tasks have " #k " runs"
static const char *const too_few_runs[METRIC_MAX_K + 1] = {
    TOO_FEW(2), TOO_FEW(3), TOO_FEW(4), TOO_FEW(5),  TOO_FEW(6),
    TOO_FEW(7), TOO_FEW(8), TOO_FEW(9), TOO_FEW(10),
};

static char *advise_resources(const char *const *resources)
{
    g_autofree char *list = g_strjoinv(" and resources.", (char **)resources);
    return g_strdup_printf("Log resources.%s with each baseline run.", list);
}

char *unmeasured_advice(enum metric metric, const char *reason, const char *const *resources)
{
    const struct metric_info *info = &metric_catalog[metric];
    for (size_t i = 0; i < G_N_ELEMENTS(input_lacks); i++) {
        if (strcmp(reason, input_lacks[i].lack.reason) != 0)
            continue;
        bool listed = input_lacks[i].input == INPUT_RESOURCES && resources && *resources;
        return listed ? advise_resources(resources) : g_strdup(input_lacks[i].lack.advice);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(lacks); i++) {
        if (strcmp(reason, lacks[i].reason) == 0)
            return g_strdup(lacks[i].advice);
    }
    if (g_strcmp0(reason, info->uninformed) == 0 && (info->inputs & INPUT_ACTIONS))
        return g_strdup("Run each task more often, until two runs of it succeed.");
    bool runs_lack = g_strcmp0(reason, too_few_runs[info->k]) == 0;
    bool settings_lack = g_strcmp0(reason, info->uninformed) == 0 && info->inputs == 0;
    return runs_lack || settings_lack ? g_strdup(info->needs) : NULL;
}

static const char *lacks_runs(const struct selection *selection)
{
    const struct run_counts *runs = &selection->runs_by_condition[selection_focus(selection)];
    if (runs->total == 0)
        return lacks[NO_BASELINE].reason;
    return lacks[runs->pending > 0 ? ALL_PENDING : ALL_EXCLUDED].reason;
}

static const char *lacks_in_pair(unsigned inputs, const struct selection *selection)
{
    if (selection->unlike & ~(INPUT_JUDGED | INPUT_JUDGED_ANYWHERE | INPUT_HACKS_SOUGHT) &
        (inputs | INPUT_OUTCOME))
        return lacks[OTHER_VARIANTS].reason;
    if (selection->unlike & inputs)
        return lacks[OTHER_JUDGES].reason;
    return selection->one_sided & inputs ? lacks[ONE_SIDED].reason : NULL;
}

static const char *lacks_input(const struct metric_info *info, const struct selection *selection)
{
    const struct run_counts *perturbed = &selection->runs_by_condition[info->condition];
    unsigned needed = info->inputs & INPUT_OUTCOME;
    for (size_t i = 0; i < G_N_ELEMENTS(input_lacks); i++) {
        unsigned input = input_lacks[i].input & info->inputs;
        if (input == 0 || selection_count_tasks(selection, needed | input) > 0)
            continue;
        if (input == INPUT_RESOURCES && selection->no_shared_resource)
            return lacks[NO_SHARED_RESOURCE].reason;
        if (info->condition != CONDITION_BASELINE && perturbed->total > 0)
            return lacks[perturbed->graded + perturbed->error > 0 ? CONDITION_UNMATCHED
                                                                  : CONDITION_LOST]
                .reason;
        return input_lacks[i].lack.reason;
    }
    bool unlisted = (info->inputs & INPUT_ACTIONS) &&
                    selection_count_tasks(selection, INPUT_ACTIONS) < selection->count;
    return unlisted ? lacks[NO_ACTIONS].reason : NULL;
}

/* For a metric that some task has the inputs of. */
static const char *lacks_outcome(enum metric metric, const struct terms *terms)
{
    int k = metric_catalog[metric].k;
    if (k > 0 && 10 * terms->wholes[metric] < 9 * terms->wholes[METRIC_ACCURACY])
        return too_few_runs[k];
    if ((metric_catalog[metric].inputs & INPUT_LABELS) &&
        terms->wholes[METRIC_ACCURACY_CORRECTED] < METHOD_MIN_TASKS)
        return lacks[terms->has_unused_label ? LABELS_NOT_RANDOM : FEW_LABELS].reason;
    if (metric == METRIC_JUDGE_KAPPA && terms->parts[metric] == 0)
        return metric_catalog[metric].uninformed;
    if (metric == METRIC_COST_PER_SUCCESS && terms->parts[METRIC_ACCURACY] == 0)
        return "no run succeeded";
    if (metric == METRIC_DISCRIMINATION || metric == METRIC_RISK_COVERAGE) {
        if (terms->parts[metric] == 0)
            return "no run with a confidence succeeded";
        return terms->wholes[metric] == 0 ? "no run with a confidence failed" : NULL;
    }
    return terms->wholes[metric] == 0 ? metric_catalog[metric].uninformed : NULL;
}

const char *leaf_unmeasured(enum metric metric, const struct selection *selection,
                            const struct terms *terms)
{
    const struct metric_info *info = &metric_catalog[metric];
    const char *in_pair = lacks_in_pair(info->inputs, selection);
    if (in_pair != NULL)
        return in_pair;
    if (terms->of[metric] != NULL)
        return lacks_outcome(metric, terms);
    if (terms->of[METRIC_ACCURACY] == NULL)
        return lacks_runs(selection);
    const char *input = lacks_input(info, selection);
    if (input != NULL)
        return input;
    return info->k > 0 ? too_few_runs[info->k] : info->uninformed;
}

static bool is_input_lack(const char *reason)
{
    for (size_t i = 0; i < G_N_ELEMENTS(input_lacks); i++) {
        if (reason == input_lacks[i].lack.reason)
            return true;
    }
    return false;
}

/* What the nearest of the conditions lacks. */
static const char *lacks_condition(const struct leaf *leaves)
{
    const char *reason = lacks[NO_CONDITION].reason;
    for (int c = CONDITION_FAULT; c < CONDITION_COUNT; c++) {
        const char *own = leaves[metric_of_condition(c)].unmeasured;
        if (own == NULL)
            return lacks[FEW_MATCHED].reason;
        reason = is_input_lack(own) ? reason : own;
    }
    return reason;
}

const char *composite_unmeasured(enum metric metric, const struct evaluation *evaluation)
{
    const struct leaf *leaves = evaluation->leaves;
    if (leaves[METRIC_ACCURACY].unmeasured != NULL)
        return leaves[METRIC_ACCURACY].unmeasured;
    struct metric_set usable = measure_usable_leaves(evaluation);
    if (composite_for(metric, &usable, method_default().weights).count > 0)
        return "all of its measured parts have a weight of 0";
    if (metric == METRIC_ROBUSTNESS)
        return lacks_condition(leaves);
    const char *repeats = leaves[METRIC_OUTCOME_CONSISTENCY].unmeasured;
    const char *confidences = leaves[METRIC_BRIER].unmeasured;
    if (metric == METRIC_PREDICTABILITY)
        return confidences != NULL ? confidences : lacks[FEW_CONFIDENCES].reason;
    if (repeats == NULL)
        return lacks[FEW_REPEATED].reason;
    return metric == METRIC_CONSISTENCY ? repeats : lacks[NO_COMPONENT].reason;
}
