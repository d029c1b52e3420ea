-- A run keeps its own facts: its agent's version and details, and its invalidation.

-- The distinct descriptions of an agent that the runs of a result gave. A row never changes.
CREATE TABLE relix_store.agent_details (
    result_id integer NOT NULL,
    id bigint NOT NULL,         -- a digest of the other columns; 0 for those of format 1
    details jsonb NOT NULL,
    is_shared boolean NOT NULL, -- false when a token that is limited to one benchmark sent them
    PRIMARY KEY (result_id, id)
);

ALTER TABLE relix_store.runs
    ADD details_id bigint DEFAULT 0, -- NULL: the log only names the agent
    ADD withdrawn_by integer,        -- a retraction; is_retracted says whether there is one
    ADD arrived_under integer,       -- the retraction that had withdrawn the run when this came
    ADD agent_version text,
    ADD invalidation text;           -- final or until_retried
ALTER TABLE relix_store.runs ALTER details_id DROP DEFAULT;

-- With details and agent_versions, the first two follow from the runs that count; see add_details.
ALTER TABLE relix_store.results
    ADD shared_details jsonb NOT NULL DEFAULT '{}', -- those that hold on other benchmarks too
    ADD details_id bigint,                          -- the agent_details that were added last
    ADD format1_arrivals bigint NOT NULL DEFAULT 0; -- up to here, runs.content is as in format 1

-- Format 1 kept one description for each result, so its runs share that one. Where it saw several
-- versions, no run is known to be of any one of them.
INSERT INTO relix_store.agent_details (result_id, id, details, is_shared)
SELECT id, 0,
       CASE WHEN cardinality(agent_versions) > 1
            THEN details - 'version' || jsonb_build_object('versions', agent_versions)
            ELSE details END,
       benchmark NOT IN (
           SELECT benchmark FROM relix_store.tokens
           WHERE benchmark IS NOT NULL AND name IN (SELECT sender FROM relix_store.sources))
FROM relix_store.results;

UPDATE relix_store.runs r SET agent_version = d.details ->> 'version'
FROM relix_store.agent_details d
WHERE d.result_id = r.result_id AND d.details ? 'version';

UPDATE relix_store.runs
SET invalidation = CASE reason WHEN 'invalidated until retried' THEN 'until_retried' ELSE 'final' END
WHERE status = 'excluded' AND reason ILIKE 'invalidated%';

UPDATE relix_store.results r
SET format1_arrivals = arrivals,
    shared_details = CASE WHEN d.is_shared THEN jsonb_strip_nulls(jsonb_build_object(
        'provider', d.details -> 'provider', 'released', d.details -> 'released')) ELSE '{}' END
FROM relix_store.agent_details d
WHERE d.result_id = r.id;

UPDATE relix_store.results r SET details = '{}', shared_details = '{}', agent_versions = '{}'
WHERE NOT EXISTS (SELECT FROM relix_store.runs WHERE result_id = r.id AND is_current);

CREATE INDEX ON relix_store.results (agent, shared_details) WHERE shared_details <> '{}';
