-- The types of the stored figures. daemon/analysis/stored/ has a layout for each, which names the
-- same attributes in the same order. A number that is not finite is NULL.

CREATE TYPE relix_store.method AS (
    reference_runs bigint, replicates bigint, seed bigint,
    rank_min_tasks bigint, rank_min_task_share float8, rank_min_accuracy float8);

CREATE TYPE relix_store.estimate AS (
    value float8, low float8, high float8, se float8, tasks bigint, unmeasured text);

CREATE TYPE relix_store.figure AS (
    metric text, value float8, low float8, high float8, se float8, tasks bigint, unmeasured text);

CREATE TYPE relix_store.run_counts AS (
    total bigint, graded bigint, error bigint, excluded bigint, pending bigint);

-- Without a rank, every number is 0.
CREATE TYPE relix_store.rank AS (
    value bigint, low bigint, high bigint, "group" bigint, group_size bigint, unranked text);

CREATE TYPE relix_store.credit AS (field text, annotator text, method text, runs bigint);

CREATE TYPE relix_store.attribution AS (runs bigint, credits relix_store.credit[]);

CREATE TYPE relix_store.left_out AS (benchmark text, reason text);

CREATE TYPE relix_store.result AS (
    agent text, benchmark text, benchmarks text[], left_out relix_store.left_out[],
    resources text[], details json, simulated boolean,
    adjustments text[], rank relix_store.rank, accuracy_rank relix_store.rank,
    attribution relix_store.attribution,
    assessment bigint, tasks bigint, runs relix_store.run_counts, runs_of_excluded_tasks bigint,
    components text[], partial boolean, has_partial_scores boolean, figures relix_store.figure[]);

CREATE TYPE relix_store.trend AS (
    unmeasured text, agents text[],
    accuracy relix_store.estimate, reliability relix_store.estimate, gap relix_store.estimate,
    first_released float8, last_released float8,
    mean_released float8, mean_accuracy float8, mean_reliability float8);

CREATE TYPE relix_store.weights AS (
    consistency float8, robustness float8, predictability float8, outcome float8,
    trajectory float8, resource float8, fault float8, environment float8, prompt float8);

CREATE TYPE relix_store.benchmark AS (
    name text, hidden boolean, agents bigint, tasks bigint, resources text[],
    resources_pinned boolean, weights relix_store.weights, excluded_tasks text[],
    adjustments text[], trend relix_store.trend);

CREATE TYPE relix_store.board AS (description relix_store.benchmark, results relix_store.result[]);

CREATE TYPE relix_store.overall AS (results relix_store.result[], trend relix_store.trend);

CREATE TYPE relix_store.difference AS (
    metric text, difference float8, low float8, high float8, se float8, tasks bigint,
    unmeasured text, a float8, b float8, verdict text, withheld text);

CREATE TYPE relix_store.pair AS (
    a text, b text, tasks bigint, components text[], verdict text, withheld text,
    differences relix_store.difference[]);

CREATE TYPE relix_store.sure_leads AS (agent text, beaten text[], beaten_on_accuracy text[]);

CREATE TYPE relix_store.comparisons AS (pairs relix_store.pair[], leads relix_store.sure_leads[]);

CREATE TYPE relix_store.runs_by_condition AS (
    baseline relix_store.run_counts, fault relix_store.run_counts,
    environment relix_store.run_counts, prompt relix_store.run_counts);

CREATE TYPE relix_store.slice AS (
    kind text, name text, value text, tasks bigint, runs relix_store.run_counts, components text[],
    figures relix_store.figure[]);

CREATE TYPE relix_store.constraint_stats AS (
    name text, runs bigint, rate relix_store.estimate, rate_all relix_store.estimate,
    low bigint, medium bigint, high bigint, critical bigint);

CREATE TYPE relix_store.calibration_bin AS (
    runs bigint, share float8, confidence float8, accuracy relix_store.estimate);

CREATE TYPE relix_store.risk_point AS (
    confidence float8, coverage float8, risk float8, low float8, high float8);

CREATE TYPE relix_store.breakdown AS (
    runs_by_condition relix_store.runs_by_condition, slices relix_store.slice[],
    constraints relix_store.constraint_stats[],
    tag_values_left_out bigint, variants_left_out bigint, constraints_left_out bigint,
    calibration_bins relix_store.calibration_bin[], -- all ten, with runs or without
    risk_curve relix_store.risk_point[]);

CREATE TYPE relix_store.task_stats AS (
    task text, "group" text, runs bigint, successes bigint,
    fault_runs bigint, fault_successes bigint, environment_runs bigint,
    environment_successes bigint, prompt_runs bigint, prompt_successes bigint,
    errors bigint, excluded bigint, pending bigint, judged bigint, violating bigint,
    mean_score float8, mean_confidence float8, mean_cost_usd float8, mean_seconds float8,
    outcome_consistency float8, trajectory_distribution float8, trajectory_sequence float8,
    resource_consistency float8);

CREATE TYPE relix_store.tasks AS (items relix_store.task_stats[]);
