-- The coordinator fetches transcripts one at a time, for the runs that a query has chosen.

CREATE OR REPLACE FUNCTION relix_store.transcript_of(result integer, of_arrival bigint)
RETURNS TABLE (body text, stored_at timestamptz) LANGUAGE plpgsql STABLE COST 4000 ROWS 1
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN QUERY SELECT t.body, t.stored_at FROM relix_store.whole_transcripts t
    WHERE result_id = result AND arrival = of_arrival;
END $$;

CREATE OR REPLACE FUNCTION relix_store.signs_of(result integer, of_arrival bigint)
RETURNS TABLE (signs text) LANGUAGE plpgsql STABLE AS $$
BEGIN
    -- Citus keeps the plan of a query that names one table.
    SELECT t.signs INTO signs FROM relix_store.transcripts t
    WHERE result_id = result AND arrival = of_arrival AND rest IS NOT NULL;
    IF FOUND THEN
        signs := coalesce(signs, (SELECT body FROM relix_store.transcript_of(result, of_arrival)));
        RETURN NEXT;
    END IF;
END $$;

CREATE OR REPLACE VIEW relix_store.transcribed_runs AS
SELECT t.body, t.stored_at, r.*
FROM relix_store.logged_runs r, relix_store.transcript_of(r.result_id, r.arrival) t;
