-- Runs that format 1 stored, when their logs are read again.

-- Gives them the details and version that their log states, in place of those of their result.
CREATE OR REPLACE FUNCTION relix_store.describe_format1_versions(versions jsonb)
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    WITH described AS MATERIALIZED (
        SELECT v.result_id, v.task, v.identity, v.arrival, d.id, d.details ->> 'version' AS version
        FROM jsonb_populate_recordset(NULL::relix_store.runs, versions) v
        JOIN relix_store.agent_details d ON (d.result_id, d.id) = (v.result_id, v.details_id)
        WHERE NOT d.details ? 'versions') -- an export of format 1 knows no better
    UPDATE relix_store.runs r SET details_id = d.id, agent_version = d.version FROM described d
    WHERE (r.result_id, r.task, r.identity, r.arrival) = (d.result_id, d.task, d.identity, d.arrival);
    PERFORM relix_store.derive_details(result_id)
    FROM (SELECT DISTINCT result_id FROM jsonb_populate_recordset(NULL::relix_store.runs, versions)) v;
END $$;

-- Gives them the dates of their tasks, which format 1 did not keep.
CREATE OR REPLACE FUNCTION relix_store.date_format1_versions(versions jsonb)
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    changed integer[];
BEGIN
    WITH dated AS (
        UPDATE relix_store.runs r SET task_released = v.task_released
        FROM jsonb_to_recordset(versions) v (result_id integer, task text, identity uuid,
                                             arrival bigint, task_released text)
        WHERE (r.result_id, r.task, r.identity, r.arrival)
            = (v.result_id, v.task, v.identity, v.arrival)
          AND r.task_released IS DISTINCT FROM v.task_released
        RETURNING r.result_id)
    SELECT array_agg(DISTINCT result_id) INTO changed FROM dated;
    UPDATE relix_store.results SET changes = changes + 1, has_task_dates = true
    WHERE id = ANY (changed);
END $$;
