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
    RETURN QUERY SELECT coalesce(t.signs, t.body) FROM relix_store.whole_transcripts t
    WHERE result_id = result AND arrival = of_arrival;
END $$;

CREATE OR REPLACE VIEW relix_store.transcribed_runs AS
SELECT t.body, t.stored_at, r.*
FROM relix_store.logged_runs r, relix_store.transcript_of(r.result_id, r.arrival) t;
