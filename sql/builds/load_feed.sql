-- The row of layout_events: the latest $2 events of the results on the boards $1, newest first.
SELECT ROW(ARRAY(
    SELECT relix_store.event_row(e) FROM relix_store.events e
    WHERE (benchmark, agent) IN (
        SELECT a.benchmark, a.agent
        FROM relix_store.board_entries b JOIN relix_store.assessments a ON a.id = b.assessment_id
        WHERE b.board_id = ANY ($1::bigint[]))
    ORDER BY number DESC LIMIT $2));
