-- The places, from 0, of those among [{agent, benchmark, task, identity}] that format 1 stored.
SELECT k.place - 1
FROM ROWS FROM (json_to_recordset($1) AS (agent text, benchmark text, task text, identity uuid))
    WITH ORDINALITY k (agent, benchmark, task, identity, place)
JOIN relix_store.results n USING (agent, benchmark)
WHERE n.format1_arrivals > 0 AND EXISTS (
    SELECT FROM relix_store.versions_of(n.id, k.task, k.identity) r
    WHERE r.arrival <= n.format1_arrivals
    OFFSET 0);
