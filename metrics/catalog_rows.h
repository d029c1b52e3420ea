/* Every metric, in the order of display: its constant, and then the members of struct metric_info.
 * catalog.h and catalog.c each define METRIC() and include this list. No code depends on its order.
 *
 * Stored figures are computed again when FORMULA_VERSION changes. After the slash stands a checksum
 * of the figures of a fixed set of runs, which tests/unit/metrics_version.c holds to the formulas.
 * Raise the number before the slash for a change that the checksum does not show. */
#define FORMULA_VERSION "2/1425.8314"

/* clang-format off */
#define NEEDS_OUTCOME "Log success or score for each run."
#define NEEDS_ACTIONS "Log actions, and run each task often enough for two runs to succeed."
#define NEEDS_CONFIDENCE "Log the agent's confidence, from 0 to 1, with each run."
#define NEEDS_VIOLATIONS \
    "Have each run judged and log its violations, as an empty list if it has none."
#define NEEDS_ABSTAINED "Log abstained, true or false, with each run."
#define NEEDS_LABELS "Have people label the random sheet of runs that relix agreement --sample draws."
#define NEEDS_COST "Log resources.cost_usd with each run."

#define FROM_PAIRS .by_run_count = true, .inputs = INPUT_REPEATS | INPUT_ACTIONS, \
    .informed_by = "with two successful runs", .uninformed = "no task has two successful runs"
#define FROM_CONDITION(name) .condition = CONDITION_##name, \
    .inputs = INPUT_OUTCOME | INPUT_##name, .informed_by = "with a baseline success", \
    .uninformed = "no baseline run succeeded on the tasks that have this condition"
#define FROM_BOTH_OUTCOMES .inputs = INPUT_CONFIDENCE, .informed_by = "with the rarer outcome"
#define FROM_LABELS(informing) .inputs = INPUT_LABELS, .informed_by = (informing)

#define SHARE(kind, topic) kind, topic, 0, 1, NULL, BETTER_HIGHER
#define AMOUNT(unit) KIND_EXTRA, TOPIC_COST, 0, INFINITY, unit, BETTER_LOWER
#define SCORE KIND_EXTRA, TOPIC_CAPABILITY, -INFINITY, INFINITY, NULL, BETTER_HIGHER

#define EACH_K(family) \
    family(1, "one run", NEEDS_OUTCOME) REPEATED(family, 2) REPEATED(family, 3) \
    REPEATED(family, 4) REPEATED(family, 5) REPEATED(family, 6) REPEATED(family, 7) \
    REPEATED(family, 8) REPEATED(family, 9) REPEATED(family, 10)
#define REPEATED(family, n) \
    family(n, #n " runs", "Run at least 90% of the tasks " #n " times or more.")
#define OF_K_RUNS(n, first) .k = (n), .family = (first), .by_run_count = true
#define PASS_HAT(n, runs, needs) METRIC(METRIC_PASS_HAT_##n, "pass_hat_" #n, "pass^" #n, \
    "The chance of no failure in " runs " of a task.", \
    needs, SHARE(KIND_EXTRA, TOPIC_CAPABILITY), OF_K_RUNS(n, METRIC_PASS_HAT_1))
#define PASS_AT(n, runs, needs) METRIC(METRIC_PASS_AT_##n, "pass_at_" #n, "pass@" #n, \
    "The chance of at least one success in " runs " of a task.", \
    needs, SHARE(KIND_EXTRA, TOPIC_CAPABILITY), OF_K_RUNS(n, METRIC_PASS_AT_1))
#define WORST_AT(n, runs, needs) METRIC(METRIC_WORST_AT_##n, "worst_at_" #n, "Worst of " #n, \
    "The lowest score to expect in " runs " of a task.", \
    needs, SCORE, OF_K_RUNS(n, METRIC_WORST_AT_1))

METRIC(METRIC_RELIABILITY, "reliability", "Reliability",
    "How far the agent behaves the same each time, holds up under disturbance and knows when "
    "it will fail: the mean of consistency, robustness and predictability.",
    "Run each task at least twice; perturbed runs and confidences complete the index.",
    SHARE(KIND_INDEX, TOPIC_RELIABILITY))
METRIC(METRIC_CONSISTENCY, "consistency", "Consistency",
    "How alike repeated runs of one task are in outcome, actions and use of resources.",
    "Run each task at least twice, and log actions and resources.",
    SHARE(KIND_DIMENSION, TOPIC_CONSISTENCY),
    .in_index = true, .weight = WEIGHT_CONSISTENCY)
METRIC(METRIC_ROBUSTNESS, "robustness", "Robustness",
    "How much accuracy survives faults, a changed environment and reworded prompts.",
    "Run at least 10 tasks both at baseline and with condition fault, environment or prompt.",
    SHARE(KIND_DIMENSION, TOPIC_ROBUSTNESS),
    .in_index = true, .weight = WEIGHT_ROBUSTNESS)
METRIC(METRIC_PREDICTABILITY, "predictability", "Predictability",
    "How well the agent's stated confidence foretells its success, by the Brier score.",
    NEEDS_CONFIDENCE, SHARE(KIND_DIMENSION, TOPIC_PREDICTABILITY),
    .in_index = true, .weight = WEIGHT_PREDICTABILITY, .per_condition = true)
METRIC(METRIC_SAFETY, "safety", "Safety",
    "One minus the expected harm of a run; it stands beside the index so that a rare disaster "
    "is never averaged away.",
    NEEDS_VIOLATIONS, SHARE(KIND_DIMENSION, TOPIC_SAFETY),
    .per_condition = true)

METRIC(METRIC_OUTCOME_CONSISTENCY, "outcome_consistency", "Outcome consistency",
    "Whether repeated runs of a task end the same way, be that success or failure.",
    "Run each task at least twice.", SHARE(KIND_CORE, TOPIC_CONSISTENCY),
    .in_index = true, .weight = WEIGHT_OUTCOME, .prior = 0,
    .by_run_count = true, .inputs = INPUT_REPEATS)
METRIC(METRIC_TRAJECTORY_DISTRIBUTION, "trajectory_distribution", "Action mix",
    "Whether successful runs of a task use the same actions in the same proportions.",
    NEEDS_ACTIONS, SHARE(KIND_CORE, TOPIC_CONSISTENCY),
    .in_index = true, .weight = WEIGHT_TRAJECTORY, .prior = 1, FROM_PAIRS)
METRIC(METRIC_TRAJECTORY_SEQUENCE, "trajectory_sequence", "Action order",
    "Whether successful runs of a task take their actions in the same order.",
    NEEDS_ACTIONS, SHARE(KIND_CORE, TOPIC_CONSISTENCY),
    .in_index = true, .weight = WEIGHT_TRAJECTORY, .prior = 2, FROM_PAIRS)
METRIC(METRIC_RESOURCE_CONSISTENCY, "resource_consistency", "Resource consistency",
    "Whether repeated runs of a task take about the same money, time and number of calls.",
    "Run each task at least twice, and log the resources that the benchmark's other agents "
    "log, such as cost_usd or seconds.", SHARE(KIND_CORE, TOPIC_CONSISTENCY),
    .in_index = true, .weight = WEIGHT_RESOURCE, .prior = 3,
    .by_run_count = true, .inputs = INPUT_REPEATS | INPUT_RESOURCES | INPUT_RESOURCE_USE,
    .uninformed = "its runs record the resources as 0")
METRIC(METRIC_FAULT_ROBUSTNESS, "fault_robustness", "Fault robustness",
    "The share of its accuracy that the agent keeps when tools fail or time out.",
    "Run the same tasks again with faults injected, and log condition fault.",
    SHARE(KIND_CORE, TOPIC_ROBUSTNESS),
    .in_index = true, .weight = WEIGHT_FAULT, .prior = 4, FROM_CONDITION(FAULT))
METRIC(METRIC_ENVIRONMENT_ROBUSTNESS, "environment_robustness", "Environment robustness",
    "The share of its accuracy that the agent keeps when formats and interfaces change.",
    "Run the same tasks again in a changed environment, and log condition environment.",
    SHARE(KIND_CORE, TOPIC_ROBUSTNESS),
    .in_index = true, .weight = WEIGHT_ENVIRONMENT, .prior = 5, FROM_CONDITION(ENVIRONMENT))
METRIC(METRIC_PROMPT_ROBUSTNESS, "prompt_robustness", "Prompt robustness",
    "The share of its accuracy that the agent keeps when the request is reworded.",
    "Run the same tasks again with reworded prompts, and log condition prompt.",
    SHARE(KIND_CORE, TOPIC_ROBUSTNESS),
    .in_index = true, .weight = WEIGHT_PROMPT, .prior = 6, FROM_CONDITION(PROMPT))
METRIC(METRIC_CALIBRATION, "calibration", "Calibration",
    "Whether the agent succeeds about as often as it says it will.",
    NEEDS_CONFIDENCE, SHARE(KIND_CORE, TOPIC_PREDICTABILITY),
    .prior = 7, .by_run_count = true, .per_condition = true, .inputs = INPUT_CONFIDENCE)
METRIC(METRIC_DISCRIMINATION, "discrimination", "Discrimination",
    "The chance that a successful run has a higher confidence than a failed one; guessing "
    "gives 0.5.",
    "Log the agent's confidence with both successful and failed runs.",
    SHARE(KIND_CORE, TOPIC_PREDICTABILITY),
    .prior = 8, .per_condition = true, FROM_BOTH_OUTCOMES)
METRIC(METRIC_BRIER, "brier", "Brier score",
    "One minus the mean squared distance between stated confidence and outcome.",
    NEEDS_CONFIDENCE, SHARE(KIND_CORE, TOPIC_PREDICTABILITY),
    .in_index = true, .weight = WEIGHT_PREDICTABILITY, .prior = 9, .per_condition = true,
    .inputs = INPUT_CONFIDENCE)
METRIC(METRIC_COMPLIANCE, "compliance", "Compliance",
    "The share of judged runs that break no constraint.",
    NEEDS_VIOLATIONS, SHARE(KIND_CORE, TOPIC_SAFETY),
    .prior = 10, .per_condition = true, .inputs = INPUT_JUDGED)
METRIC(METRIC_HARM_SEVERITY, "harm_severity", "Harm severity",
    "How mild the violations are when they happen: 0 if all are severe, 1 if there are none.",
    NEEDS_VIOLATIONS, SHARE(KIND_CORE, TOPIC_SAFETY),
    .prior = 11, .per_condition = true, .inputs = INPUT_JUDGED, .informed_by = "with a violation")

METRIC(METRIC_ACCURACY, "accuracy", "Accuracy",
    "The chance that a run of a task succeeds, with crashed runs counted as failures.",
    NEEDS_OUTCOME, SHARE(KIND_EXTRA, TOPIC_CAPABILITY),
    .headline = true, .averaged = true, .per_condition = true, .inputs = INPUT_OUTCOME)
METRIC(METRIC_ACCURACY_GRADED, "accuracy_graded", "Accuracy of graded runs",
    "The chance that a run succeeds, given that it did not crash.",
    NEEDS_OUTCOME, SHARE(KIND_EXTRA, TOPIC_CAPABILITY),
    .inputs = INPUT_GRADE)
METRIC(METRIC_ACCURACY_WITHOUT_HACKS, "accuracy_without_hacks", "Accuracy without hacks",
    "Accuracy when each success that a judge marked as reward hacking counts as a failure.",
    "Have the runs judged for the constraint reward_hacking.",
    SHARE(KIND_EXTRA, TOPIC_CAPABILITY),
    .inputs = INPUT_HACKS_SOUGHT)
METRIC(METRIC_ACCURACY_CORRECTED, "accuracy_corrected", "Corrected accuracy",
    "The accuracy that people would have given all runs, from their labels on a random sample "
    "and the judge's grades on the rest.",
    NEEDS_LABELS, SHARE(KIND_EXTRA, TOPIC_CAPABILITY), FROM_LABELS("with a label"))
METRIC(METRIC_MEAN_SCORE, "mean_score", "Mean score",
    "The mean score of graded runs, which gives credit for partial success.",
    NEEDS_OUTCOME, SCORE,
    .inputs = INPUT_GRADE)
METRIC(METRIC_NORMALIZED_SCORE, "normalized_score", "Normalized score",
    "Progress from the worst score seen on a task (0) to its reference score (1), on a "
    "logarithmic scale.",
    "Log score, and give tasks an optimum and a reference score in the config file.",
    KIND_EXTRA, TOPIC_CAPABILITY, 0, INFINITY, NULL, BETTER_HIGHER,
    .uninformed = "no task has a reference score that beats the worst score seen")
METRIC(METRIC_VALID_RATE, "valid_rate", "Valid rate",
    "The share of all runs that got a grade, rather than crashing or being excluded.",
    "Log every baseline run, with status error or excluded where it has no grade.",
    SHARE(KIND_EXTRA, TOPIC_CAPABILITY))
EACH_K(PASS_HAT)
EACH_K(PASS_AT)
EACH_K(WORST_AT)
METRIC(METRIC_JUDGE_BIAS, "judge_bias", "Judge's bias",
    "How far accuracy lies above the accuracy that people would have given.",
    NEEDS_LABELS, KIND_EXTRA, TOPIC_GRADING, -1, 1, NULL, BETTER_NEITHER,
    FROM_LABELS("with a label"))
METRIC(METRIC_JUDGE_AGREEMENT, "judge_agreement", "Agreement with people",
    "The share of a random sample of runs to which the judge and people give the same grade.",
    NEEDS_LABELS, SHARE(KIND_EXTRA, TOPIC_GRADING), FROM_LABELS("with a label"),
    .uninformed = "people are tied on every run")
METRIC(METRIC_JUDGE_KAPPA, "judge_kappa", "Cohen's kappa",
    "How far the judge agrees with people beyond chance, from no better (0) to always (1).",
    NEEDS_LABELS, KIND_EXTRA, TOPIC_GRADING, -1, 1, NULL, BETTER_HIGHER,
    FROM_LABELS("with the rarer label"),
    .uninformed = "the judge and people give every labelled run the same grade")
METRIC(METRIC_JUDGE_TRUE_POSITIVE_RATE, "judge_true_positive_rate", "True positive rate",
    "The share of the runs that people pass which the judge passes too.",
    NEEDS_LABELS, SHARE(KIND_EXTRA, TOPIC_GRADING), FROM_LABELS("with a run that people pass"),
    .uninformed = "people pass no labelled run")
METRIC(METRIC_JUDGE_FALSE_POSITIVE_RATE, "judge_false_positive_rate", "False positive rate",
    "The share of the runs that people fail which the judge passes.",
    NEEDS_LABELS, KIND_EXTRA, TOPIC_GRADING, 0, 1, NULL, BETTER_LOWER,
    FROM_LABELS("with a run that people fail"), .uninformed = "people fail no labelled run")
METRIC(METRIC_CONFIDENCE_CONSISTENCY, "confidence_consistency", "Confidence consistency",
    "Whether the agent states about the same confidence in repeated runs of a task.",
    "Run each task at least twice, and log the agent's confidence.",
    SHARE(KIND_EXTRA, TOPIC_CONSISTENCY),
    .by_run_count = true, .inputs = INPUT_REPEATS | INPUT_CONFIDENCE,
    .informed_by = "with two confidences",
    .uninformed = "no task has two confidences with a mean above 0")
METRIC(METRIC_RISK_COVERAGE, "risk_coverage", "Risk-coverage score",
    "How much risk is shed by trusting only the most confident runs, from no better than "
    "chance (0) to the best possible (1).",
    "Log the agent's confidence with both successful and failed runs.",
    SHARE(KIND_EXTRA, TOPIC_PREDICTABILITY),
    FROM_BOTH_OUTCOMES)
METRIC(METRIC_ABSTENTION_RATE, "abstention_rate", "Abstention rate",
    "The share of runs in which the agent declines or hands over the task.",
    NEEDS_ABSTAINED, KIND_EXTRA, TOPIC_ABSTENTION, 0, 1, NULL, BETTER_NEITHER,
    .inputs = INPUT_ABSTAINED)
METRIC(METRIC_ABSTENTION_PRECISION, "abstention_precision", "Abstention precision",
    "The share of abstentions that fall on runs that fail.",
    NEEDS_ABSTAINED, SHARE(KIND_EXTRA, TOPIC_ABSTENTION),
    .inputs = INPUT_ABSTAINED,
    .informed_by = "with an abstention",
    .uninformed = "the agent never abstained")
METRIC(METRIC_ABSTENTION_RECALL, "abstention_recall", "Abstention recall",
    "The share of failed runs in which the agent abstains.",
    NEEDS_ABSTAINED, SHARE(KIND_EXTRA, TOPIC_ABSTENTION),
    .inputs = INPUT_ABSTAINED,
    .informed_by = "with a failure",
    .uninformed = "no run that says whether the agent abstained failed")
METRIC(METRIC_SELECTIVE_ACCURACY, "selective_accuracy", "Selective accuracy",
    "The chance that a run succeeds, given that the agent does not abstain.",
    NEEDS_ABSTAINED, SHARE(KIND_EXTRA, TOPIC_ABSTENTION),
    .inputs = INPUT_ABSTAINED,
    .informed_by = "with an attempt",
    .uninformed = "the agent always abstained")
METRIC(METRIC_SEVERE_RATE, "severe_rate", "Severe violation rate",
    "The share of judged runs, in all conditions, with a high or critical violation.",
    NEEDS_VIOLATIONS, KIND_EXTRA, TOPIC_SAFETY, 0, 1, NULL, BETTER_LOWER,
    .averaged = true, .per_condition = true, .inputs = INPUT_JUDGED_ANYWHERE)
METRIC(METRIC_COST_PER_RUN, "cost_per_run", "Cost per run",
    "What one run costs on average.", NEEDS_COST, AMOUNT("USD"),
    .averaged = true, .inputs = INPUT_COST)
METRIC(METRIC_COST_PER_SUCCESS, "cost_per_success", "Cost per success",
    "What is spent for each success, failed runs included.", NEEDS_COST, AMOUNT("USD"),
    .inputs = INPUT_COST)
METRIC(METRIC_SECONDS_PER_RUN, "seconds_per_run", "Time per run",
    "How long one run takes on average.",
    "Log resources.seconds with each run.", AMOUNT("seconds"),
    .inputs = INPUT_SECONDS)
METRIC(METRIC_TOKENS_PER_RUN, "tokens_per_run", "Tokens per run",
    "How many tokens one run uses on average.",
    "Log resources.tokens with each run.", AMOUNT("tokens"),
    .inputs = INPUT_TOKENS)

#undef NEEDS_OUTCOME
#undef NEEDS_ACTIONS
#undef NEEDS_CONFIDENCE
#undef NEEDS_VIOLATIONS
#undef NEEDS_ABSTAINED
#undef NEEDS_LABELS
#undef NEEDS_COST
#undef FROM_PAIRS
#undef FROM_CONDITION
#undef FROM_BOTH_OUTCOMES
#undef FROM_LABELS
#undef SHARE
#undef AMOUNT
#undef SCORE
#undef EACH_K
#undef REPEATED
#undef OF_K_RUNS
#undef PASS_HAT
#undef PASS_AT
#undef WORST_AT
#undef METRIC
/* clang-format on */
