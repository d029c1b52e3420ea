-- A task has one date on its benchmark: the earliest that a current run of any agent gives it.
CREATE OR REPLACE VIEW relix_store.task_dates AS
SELECT r.benchmark, r.task, min(r.task_released)::date AS released
FROM relix_store.logged_runs r
JOIN relix_store.results dated ON dated.id = r.result_id AND dated.has_task_dates
WHERE r.task_released IS NOT NULL
GROUP BY 1, 2;

-- For each agent and benchmark, the latest log-probabilities that are not retracted.
CREATE OR REPLACE VIEW relix_store.counted_logprobs AS
SELECT DISTINCT ON (1, 2)
       coalesce(b.name, l.benchmark) AS benchmark, coalesce(a.name, l.agent) AS agent,
       l.source_id, l.model, l.texts
FROM relix_store.logprobs l
JOIN relix_store.sources s ON s.id = l.source_id AND s.retraction_id IS NULL
LEFT JOIN relix_store.aliases b ON (b.kind, b.logged) = ('benchmark', l.benchmark)
LEFT JOIN relix_store.aliases a ON (a.kind, a.logged) = ('agent', l.agent)
ORDER BY 1, 2, l.source_id DESC;

-- Changes with all that a board's exposures are made of, apart from its samples and their details.
CREATE OR REPLACE VIEW relix_store.exposure_versions AS
SELECT benchmark, string_agg(part, ' ' ORDER BY part) AS version FROM (
    SELECT coalesce(b.name, r.benchmark), r.id || ':' || r.changes
    FROM relix_store.results r
    LEFT JOIN relix_store.aliases b ON (b.kind, b.logged) = ('benchmark', r.benchmark)
    WHERE r.has_task_dates
    UNION ALL
    SELECT benchmark, source_id::text FROM relix_store.counted_logprobs) parts (benchmark, part)
GROUP BY 1;
