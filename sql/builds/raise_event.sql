-- Stores the event $1, and gives a row unless that changed nothing. An event that is stored already
-- keeps its number, id and time. It changes only to come back after it was withdrawn, or when a
-- build turns out both to be worse and to have a critical violation.
WITH given AS (
    SELECT (e).*, nullif((e).change, 'inconclusive') AS direction
    FROM (SELECT $1::relix_store.event) argument (e)
), changed AS (
    UPDATE relix_store.events e
    SET withdrawn_at = NULL, kind = g.kind, build = g.build, title = g.title, summary = g.summary,
        moves = g.moves
    FROM given g
    WHERE e.id = g.id::uuid AND (
        e.withdrawn_at IS NOT NULL
        OR (g.kind = 'critical' AND g.moves <> '{}' AND (e.kind <> 'critical' OR e.moves = '{}')))
    RETURNING e.number
), added AS (
    INSERT INTO relix_store.events (id, kind, direction, benchmark, agent, build, title, summary, moves)
    SELECT id::uuid, kind, direction, benchmark, agent, build, title, summary, moves FROM given g
    WHERE NOT EXISTS (SELECT FROM relix_store.events WHERE id = g.id::uuid)
    RETURNING number
)
SELECT number FROM changed UNION ALL SELECT number FROM added;
