-- When a run's task became public, as 2024-08-01.
ALTER TABLE relix_store.runs ADD task_released text COLLATE "C";
-- Whether any of its runs has ever said so. The runs of other results are not searched for dates.
ALTER TABLE relix_store.results ADD has_task_dates boolean NOT NULL DEFAULT false;
CREATE INDEX ON relix_store.results (id) WHERE has_task_dates;

-- For each text of a set, the mean log-probability that an agent's model gives its tokens.
CREATE TABLE relix_store.logprobs (
    source_id bigint PRIMARY KEY REFERENCES relix_store.sources ON DELETE CASCADE,
    benchmark text COLLATE "C" NOT NULL,
    agent text COLLATE "C" NOT NULL,
    model text,          -- that relix asked; NULL when they were logged
    texts jsonb NOT NULL -- [{task, alone, in_context}]
);

CREATE TYPE relix_store.period AS (accuracy relix_store.estimate, runs bigint, successes bigint);

CREATE TYPE relix_store.periods AS (
    level text, before relix_store.period, after relix_store.period,
    difference relix_store.estimate);

CREATE TYPE relix_store.exposure AS (
    agent text, cutoff text, undated_tasks bigint, whole relix_store.periods, tag text,
    within_tag relix_store.estimate, levels relix_store.periods[],
    against_controls relix_store.estimate, controls text[], codec relix_store.estimate, model text);

CREATE TYPE relix_store.exposures AS (items relix_store.exposure[]);

ALTER TABLE relix_store.board_details ADD exposures relix_store.exposures;
