-- No row when nothing changed, or while some board is still that of another method or formula.
WITH wanted AS (
    SELECT coalesce(document -> 'method', '{}') AS method,
           ARRAY(SELECT id FROM relix_store.newest_boards ORDER BY id) AS boards
    FROM relix_store.settings
), latest AS (
    SELECT method_settings AS method,
           ARRAY(SELECT board_id FROM relix_store.snapshot_boards WHERE snapshot_id = s.id
                 ORDER BY board_id) AS boards
    FROM relix_store.snapshots s ORDER BY id DESC LIMIT 1
)
SELECT method, boards FROM wanted w
WHERE NOT EXISTS (SELECT FROM latest l WHERE l.method = w.method AND l.boards = w.boards)
  AND NOT EXISTS (
      SELECT FROM relix_store.boards b
      WHERE b.id = ANY (w.boards) AND (b.method_settings <> w.method OR b.formula_version <> $1));
