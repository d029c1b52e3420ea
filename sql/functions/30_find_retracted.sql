-- What a retraction covers.

-- The sources with this name or digest, or at or under one of the paths; failing those, the one
-- with this number. With them go all other readings of the same bytes under the same options.
CREATE OR REPLACE FUNCTION relix_store.find_sources(typed text, paths text[])
RETURNS bigint[] LANGUAGE sql STABLE AS $$
    WITH by_name AS (
        SELECT * FROM relix_store.sources s
        WHERE typed IN (s.name, s.digest) OR s.name = ANY (paths) OR EXISTS (
            SELECT FROM unnest(paths) path WHERE starts_with(s.name, rtrim(path, '/') || '/'))
    ), named AS (
        SELECT * FROM by_name
        UNION ALL
        SELECT * FROM relix_store.sources WHERE id::text = typed AND NOT EXISTS (SELECT FROM by_name)
    ), readings AS (
        SELECT id, name, options FROM named
        UNION
        SELECT id, name, options FROM relix_store.sources
        WHERE (digest, options) IN (SELECT digest, options FROM named)
    ), unfinished AS (
        -- A reading that broke off has no digest. It is known by the runs that it shares.
        SELECT id FROM relix_store.sources
        WHERE digest IS NULL AND (name, options) IN (SELECT name, options FROM readings)
        EXCEPT SELECT id FROM readings
    ), repeated AS (
        -- `later` is NULL for all the readings together.
        SELECT p.result_id, u.id AS later, range_agg(p.arrivals) AS arrivals
        FROM relix_store.repeats p LEFT JOIN unfinished u ON u.id = p.source_id
        WHERE EXISTS (SELECT FROM unfinished)
          AND p.source_id IN (SELECT id FROM readings UNION SELECT id FROM unfinished)
        GROUP BY 1, 2
    ), shared AS (
        SELECT DISTINCT r.source_id AS first, p.later
        FROM repeated p JOIN relix_store.versions r ON r.result_id = p.result_id
        WHERE p.arrivals @> r.arrival
    )
    SELECT array_agg(id ORDER BY id) FROM (
        SELECT id FROM readings
        UNION
        SELECT id FROM unfinished
        WHERE id IN (SELECT first FROM shared WHERE later IS NULL
                     UNION SELECT later FROM shared JOIN readings ON readings.id = first)) found;
$$;

-- The results that these sources gave runs or transcripts to, or repeated runs of.
CREATE OR REPLACE FUNCTION relix_store.results_of_sources(ids bigint[])
RETURNS integer[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM relix_store.await_commits();
    RETURN ARRAY(
        SELECT DISTINCT result_id FROM relix_store.runs WHERE source_id IN (SELECT unnest(ids))
        UNION
        SELECT DISTINCT result_id FROM relix_store.transcripts WHERE source_id IN (SELECT unnest(ids))
        UNION
        SELECT result_id FROM relix_store.repeats WHERE source_id IN (SELECT unnest(ids)));
END $$;

-- The results that hold runs of a retraction's batch, within its agent and benchmark.
CREATE OR REPLACE FUNCTION relix_store.results_of_batch(x relix_store.retractions)
RETURNS integer[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    named integer[] := ARRAY(
        SELECT n.id FROM relix_store.named_results n
        WHERE (x.agent IS NULL OR x.agent IN (n.agent, n.logged_agent))
          AND (x.benchmark IS NULL OR x.benchmark IN (n.benchmark, n.logged_benchmark)));
BEGIN
    PERFORM relix_store.await_commits(named);
    RETURN ARRAY(SELECT DISTINCT result_id FROM relix_store.runs
                 WHERE result_id = ANY (named) AND batch = x.batch);
END $$;

-- The next three take locks in the order that an ingest does, and return the results locked.

CREATE OR REPLACE FUNCTION relix_store.lock_results(ids integer[])
RETURNS integer[] LANGUAGE plpgsql AS $$
DECLARE
    locked integer[] := ARRAY(SELECT id FROM relix_store.results WHERE id IN (SELECT unnest(ids))
                              ORDER BY id FOR NO KEY UPDATE);
BEGIN
    PERFORM relix_store.await_commits(locked);
    RETURN locked;
END $$;

CREATE OR REPLACE FUNCTION relix_store.lock_sources(ids bigint[])
RETURNS integer[] LANGUAGE sql AS $$
    SELECT FROM relix_store.sources WHERE id IN (SELECT unnest(ids)) ORDER BY id FOR UPDATE;
    SELECT relix_store.lock_results(relix_store.results_of_sources(ids));
$$;

CREATE OR REPLACE FUNCTION relix_store.lock_batch(x relix_store.retractions)
RETURNS integer[] LANGUAGE sql AS $$
    SELECT pg_advisory_xact_lock(relix_store.batch_lock(x.batch));
    SELECT relix_store.lock_results(relix_store.results_of_batch(x));
$$;
