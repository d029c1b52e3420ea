-- The coordinator fetches transcripts one at a time, for the runs that a query has chosen. Each
-- lookup names one table, since Citus keeps the plan of such a query and of no other.

CREATE OR REPLACE FUNCTION relix_store.transcript_of(result integer, of_arrival bigint)
RETURNS TABLE (body text, stored_at timestamptz) LANGUAGE plpgsql STABLE COST 4000 ROWS 1
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    opening bigint;
    opening_text text;
BEGIN
    SELECT t.rest, t.stored_at, t.opening_id INTO body, stored_at, opening
    FROM relix_store.transcripts t WHERE result_id = result AND arrival = of_arrival;
    IF opening IS NOT NULL THEN
        SELECT o.body INTO opening_text FROM relix_store.transcript_openings o
        WHERE result_id = result AND id = opening;
        body := opening_text || body;
    END IF;
    IF body IS NOT NULL THEN
        RETURN NEXT;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION relix_store.signs_of(result integer, of_arrival bigint)
RETURNS TABLE (signs text) LANGUAGE plpgsql STABLE AS $$
BEGIN
    SELECT t.signs INTO signs FROM relix_store.transcripts t
    WHERE result_id = result AND arrival = of_arrival AND rest IS NOT NULL;
    IF FOUND THEN
        signs := coalesce(signs, (SELECT body FROM relix_store.transcript_of(result, of_arrival)));
        RETURN NEXT;
    END IF;
END $$;

CREATE OR REPLACE VIEW relix_store.transcribed_runs AS
SELECT t.body, t.stored_at, r.*
FROM relix_store.logged_runs r, relix_store.transcript_of(r.result_id, r.arrival) t
WHERE relix_store.has_transcripts(ARRAY[r.result_id]);
