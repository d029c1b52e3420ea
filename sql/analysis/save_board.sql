-- The rows in boards and board_entries are what history keeps of the board $4.
WITH board AS (
    INSERT INTO relix_store.boards (benchmark, key, formula_version, method_settings, description)
    VALUES (($4::relix_store.board).description.name, $1, $2, $3, ($4).description)
    RETURNING id
), entries AS (
    INSERT INTO relix_store.board_entries (board_id, assessment_id, place, rank, rank_low,
                                           rank_high, rank_group, rank_group_size, unranked)
    SELECT board.id, r.assessment, r.ordinality, nullif((rank).value, 0), nullif((rank).low, 0),
           nullif((rank).high, 0), nullif((rank)."group", 0), nullif((rank).group_size, 0),
           (rank).unranked
    FROM board, unnest(($4).results) WITH ORDINALITY r
)
INSERT INTO relix_store.board_details (board_id, results, comparisons, diagnosis)
SELECT id, ($4).results, $5::relix_store.comparisons, $6::relix_store.diagnosis FROM board
RETURNING board_id;
