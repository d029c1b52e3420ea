-- What a receipt has to tell about the runs that an ingest wrote.

-- The columns that a run had in one version and has not, or has fewer names in, in another.
CREATE OR REPLACE FUNCTION relix_store.lost_columns(earlier relix_store.runs, later relix_store.runs)
RETURNS SETOF text LANGUAGE sql STABLE AS $$
    SELECT had.key FROM jsonb_each(to_jsonb(earlier)) had, to_jsonb(later) has
    WHERE had.value <> 'null' AND (has -> had.key = 'null'
                                   OR had.key LIKE '%\_names' AND NOT has -> had.key @> had.value)
      AND (had.key <> 'details_id' OR EXISTS (
          SELECT FROM relix_store.agent_details
          WHERE (result_id, id) = (earlier.result_id, earlier.details_id) AND details <> '{}'))
    UNION ALL
    SELECT 'transcript' FROM relix_store.transcript_of(earlier.result_id, earlier.arrival)
    WHERE NOT EXISTS (SELECT FROM relix_store.transcript_of(later.result_id, later.arrival));
$$;

-- Settles the runs of these new versions, and says for each source what became of them.
-- `displaced` is the arrival of the version that was current before.
CREATE OR REPLACE FUNCTION relix_store.settle_new_versions(versions jsonb)
RETURNS TABLE (source bigint, withdrawn bigint, retraction integer, outranked bigint, lost json)
LANGUAGE plpgsql SET enable_seqscan = off SET enable_memoize = off AS $$
BEGIN
    PERFORM relix_store.settle(array_agg(v.result_id), array_agg(v.task), array_agg(v.identity))
    FROM jsonb_populate_recordset(NULL::relix_store.runs, versions) v;

    RETURN QUERY
    WITH fates AS MATERIALIZED (
        SELECT (own.run).source_id, (own.run).withdrawn_by,
               (before.run).is_current AND (own.run).withdrawn_by IS NULL AS outranked,
               CASE WHEN (own.run).is_current AND (own.run).invalidation IS NULL
                    THEN ARRAY(SELECT relix_store.lost_columns(before.run, own.run)) END AS lost
        FROM jsonb_to_recordset(versions)
            v (result_id integer, task text, identity uuid, arrival bigint, displaced bigint)
        CROSS JOIN LATERAL (
            SELECT r AS run FROM relix_store.versions_of(v.result_id, v.task, v.identity) r
            WHERE r.arrival = v.arrival OFFSET 0) own
        LEFT JOIN LATERAL (
            SELECT r AS run FROM relix_store.versions_of(v.result_id, v.task, v.identity) r
            WHERE r.arrival = v.displaced OFFSET 0) before ON true)
    SELECT f.source_id, count(f.withdrawn_by), max(f.withdrawn_by),
           count(*) FILTER (WHERE f.outranked), min(losses.columns)::json
    FROM fates f LEFT JOIN (
        SELECT source_id, json_agg(DISTINCT name)::text AS columns
        FROM fates, unnest(fates.lost) name GROUP BY 1) losses USING (source_id)
    GROUP BY 1;
END $$;

-- The sources of those among these new runs whose trial another source also holds, of the same
-- task in the same setting. The two count as repeats, which only their sender can know to be right.
CREATE OR REPLACE FUNCTION relix_store.sources_sharing_trials(versions jsonb)
RETURNS SETOF bigint LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
BEGIN
    RETURN QUERY
    SELECT r.source_id
    FROM jsonb_populate_recordset(NULL::relix_store.runs, versions) v,
    LATERAL (SELECT * FROM relix_store.versions_of(v.result_id, v.task, v.identity)
             WHERE arrival = v.arrival OFFSET 0) r
    WHERE EXISTS (
        SELECT FROM relix_store.versions_of(r.result_id, r.task) other
        WHERE (other.trial, other.condition) = (r.trial, r.condition)
          AND (other.variant, other.batch, other.agent_version)
              IS NOT DISTINCT FROM (r.variant, r.batch, r.agent_version)
          AND other.is_current AND other.identity <> r.identity AND other.source_id <> r.source_id
        OFFSET 0);
END $$;
