-- What is sent again takes no lasting space.

ALTER TABLE relix_store.sources
    ADD transcripts bigint NOT NULL DEFAULT 0,   -- how many it added
    ADD replaces boolean NOT NULL DEFAULT false; -- it was read by ingest --replace

DROP INDEX relix_store.sources_digest_idx;
CREATE INDEX ON relix_store.sources (digest);
CREATE INDEX ON relix_store.sources (retraction_id) WHERE retraction_id IS NOT NULL;

-- A source whose counts say that it stored nothing may be forgotten, so they must include the runs
-- that a purge passed to it.
UPDATE relix_store.sources s
SET accepted = held.runs, duplicates = greatest(duplicates - held.runs, 0)
FROM (SELECT source_id, count(*) AS runs FROM relix_store.runs WHERE line = 0 GROUP BY 1) held
WHERE s.id = held.source_id AND s.accepted + s.revised = 0;

ALTER TABLE relix_store.repeats RENAME TO format1_repeats;
DROP INDEX relix_store.repeats_result_id_source_id_idx;

-- The versions that a later source sent again while they were not withdrawn. They stay when their
-- first source is retracted, since this one vouches for them too. Of the sources with one name,
-- only the last to send a version is recorded, so that a growing log leaves one row.
CREATE TABLE relix_store.repeats (
    result_id integer NOT NULL,
    source_id bigint NOT NULL,
    name_hash bigint NOT NULL, -- of the source's name
    arrivals int8multirange NOT NULL
);

-- In format 1 a source that broke off vouched for nothing, and what is withdrawn must stay so.
INSERT INTO relix_store.repeats (result_id, source_id, name_hash, arrivals)
WITH withdrawn AS (
    SELECT result_id, range_agg(int8range(arrival, arrival + 1)) AS arrivals
    FROM relix_store.runs WHERE is_retracted GROUP BY 1)
SELECT p.result_id, p.source_id, hashtextextended(s.name, 0), vouched.arrivals
FROM relix_store.format1_repeats p
JOIN relix_store.sources s ON s.id = p.source_id
LEFT JOIN withdrawn w ON w.result_id = p.result_id AND s.digest IS NULL AND s.retraction_id IS NULL,
LATERAL (SELECT range_agg(int8range(arrival, arrival + 1)) - coalesce(w.arrivals, '{}') AS arrivals
         FROM unnest(p.arrivals) arrival) vouched
WHERE NOT isempty(vouched.arrivals);

DROP TABLE relix_store.format1_repeats;
CREATE INDEX ON relix_store.repeats (result_id, name_hash, upper(arrivals));
CREATE INDEX ON relix_store.repeats (source_id);
