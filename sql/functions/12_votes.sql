-- One row of two {ALIAS: NAME}, which a query reads once where a join would look each vote up.
CREATE OR REPLACE VIEW relix_store.alias_maps AS
SELECT jsonb_object_agg(logged, name) FILTER (WHERE kind = 'agent') AS agents,
       jsonb_object_agg(logged, name) FILTER (WHERE kind = 'benchmark') AS benchmarks
FROM relix_store.aliases;

-- Votes under their published names.
CREATE OR REPLACE VIEW relix_store.named_votes AS
SELECT coalesce((SELECT benchmarks FROM relix_store.alias_maps) ->> v.benchmark, v.benchmark)
           AS benchmark,
       coalesce((SELECT agents FROM relix_store.alias_maps) ->> v.first_agent, v.first_agent)
           AS first_agent,
       coalesce((SELECT agents FROM relix_store.alias_maps) ->> v.second_agent, v.second_agent)
           AS second_agent,
       v.benchmark AS logged_benchmark, v.first_agent AS logged_first,
       v.second_agent AS logged_second,
       v.source_id, v.identity, v.content, v.restates, v.winner, v.swapped_winner, v.first_length,
       v.second_length, v.task, v.turn, v.vote_id, v.judge, v.batch, v.voted_at
FROM relix_store.votes v;

-- Whether a retraction of a batch takes in the vote. One that names an agent takes all its votes.
CREATE OR REPLACE FUNCTION relix_store.batch_covers(
    batch text, agent text, benchmark text, v relix_store.named_votes)
RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN v.batch = batch
   AND (agent IS NULL OR agent IN (v.first_agent, v.second_agent, v.logged_first, v.logged_second))
   AND (benchmark IS NULL OR benchmark IN (v.benchmark, v.logged_benchmark));

-- The votes that ratings are made of. Each OR spares most stores a look-up for each vote, and keeps
-- the planner from making an anti-join, of which it would expect one row.
CREATE OR REPLACE VIEW relix_store.counted_votes AS
SELECT v.* FROM relix_store.named_votes v
WHERE v.source_id NOT IN (SELECT id FROM relix_store.sources WHERE retraction_id IS NOT NULL)
  AND (v.batch IS NULL OR NOT EXISTS (
      SELECT FROM relix_store.standing_retractions x
      WHERE relix_store.batch_covers(x.batch, x.agent, x.benchmark, v)))
  AND (NOT EXISTS (SELECT FROM relix_store.votes WHERE restates) OR NOT EXISTS (
      SELECT FROM relix_store.votes later
      WHERE later.restates AND later.identity = v.identity AND later.source_id > v.source_id
        AND (SELECT retraction_id FROM relix_store.sources WHERE id = later.source_id) IS NULL));

-- A benchmark's ratings are stale while they have another version than this, or another formula.
CREATE OR REPLACE VIEW relix_store.wanted_ratings AS
SELECT coalesce(a.name, logged_name) COLLATE "C" AS benchmark,
       md5(concat_ws(' ', array_agg(source_id ORDER BY source_id),
                     (SELECT ARRAY[count(*), count(restored_at)] FROM relix_store.retractions
                      WHERE batch IS NOT NULL),
                     (SELECT document FROM relix_store.settings))) AS version
FROM relix_store.vote_sources v
JOIN relix_store.sources s ON s.id = v.source_id AND s.retraction_id IS NULL
CROSS JOIN unnest(benchmarks) logged_name
LEFT JOIN relix_store.aliases a ON (a.kind, a.logged) = ('benchmark', logged_name)
GROUP BY 1;

CREATE OR REPLACE FUNCTION relix_store.votes_of_batch(x relix_store.retractions)
RETURNS SETOF uuid LANGUAGE sql STABLE AS $$
    SELECT identity FROM relix_store.named_votes v
    WHERE relix_store.batch_covers(x.batch, x.agent, x.benchmark, v);
$$;
