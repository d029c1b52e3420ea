-- Who would lead if most of our tasks were about billing?
-- Put your own tag and weights in `mix`. The new ranks have no interval. Agents are ranked only
-- against those with the same components, and only if they have the same ones in every slice.
WITH mix (slice_name, slice_value, weight) AS (
    VALUES ('domain', 'billing', 0.8), ('domain', 'orders', 0.1), ('domain', 'travel', 0.1)
), mixed AS (
    SELECT benchmark, agent, components, sum(weight * value) / sum(weight) AS reliability
    FROM relix.slices JOIN mix USING (slice_name, slice_value)
    WHERE kind = 'tag' AND metric = 'reliability'
    GROUP BY benchmark, agent, components
    HAVING count(*) = (SELECT count(*) FROM mix)
)
SELECT benchmark, agent, mixed.reliability,
       rank() OVER (PARTITION BY benchmark, mixed.components ORDER BY mixed.reliability DESC) AS rank,
       board.rank AS published_rank, cardinality(mixed.components) AS components
FROM mixed JOIN relix.leaderboard board USING (benchmark, agent)
WHERE board.rank IS NOT NULL
ORDER BY benchmark, components DESC, mixed.components, rank;
