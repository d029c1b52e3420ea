-- Runs that format 1 stored, when their logs are read again.

-- Gives them the details and version that their log states, in place of those of their result.
CREATE OR REPLACE FUNCTION relix_store.describe_format1_versions(versions jsonb)
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    UPDATE relix_store.runs r SET details_id = d.id, agent_version = d.details ->> 'version'
    FROM jsonb_populate_recordset(NULL::relix_store.runs, versions) v
    JOIN relix_store.agent_details d ON (d.result_id, d.id) = (v.result_id, v.details_id)
    WHERE (r.result_id, r.task, r.identity, r.arrival) = (v.result_id, v.task, v.identity, v.arrival)
      AND NOT d.details ? 'versions'; -- an export of format 1 knows no better
    PERFORM relix_store.derive_details(result_id)
    FROM (SELECT DISTINCT result_id FROM jsonb_populate_recordset(NULL::relix_store.runs, versions)) v;
END $$;
