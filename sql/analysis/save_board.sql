WITH board AS (
    INSERT INTO relix_store.boards (benchmark, key, method_settings, description)
    VALUES ($1, $2, $3, $4)
    RETURNING id
), entries AS (
    INSERT INTO relix_store.board_entries (board_id, assessment_id, place, rank, rank_low,
                                           rank_high, rank_group, rank_group_size, unranked)
    SELECT board.id, (e -> 'id')::bigint, place, (e #> '{rank,value}')::integer,
           (e #> '{rank,low}')::integer, (e #> '{rank,high}')::integer,
           (e #> '{rank,group}')::integer, (e #> '{rank,group_size}')::integer, e ->> 'unranked'
    FROM board, jsonb_array_elements($7) WITH ORDINALITY listed (e, place)
)
INSERT INTO relix_store.board_documents (board_id, overview, comparisons)
SELECT id, $5, $6 FROM board
RETURNING board_id;
