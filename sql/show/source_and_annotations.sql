-- Source $1, and the annotations of the run of benchmark $2, agent $3 and task $4 with the key $5.
SELECT (SELECT name FROM relix_store.sources WHERE id = $1),
       coalesce((SELECT options FROM relix_store.sources WHERE id = $1), '{}'),
       coalesce(json_agg(json_strip_nulls(json_build_object(
           'annotator', annotator, 'made_at', relix_store.utc(made_at), 'success', success,
           'score', score, 'confidence', confidence, 'abstained', abstained,
           'violations', violations, 'rubric', rubric, 'tags', tags, 'unjudged', unjudged,
           'note', note)) ORDER BY annotation_id), '[]')
FROM relix.annotations
WHERE benchmark = $2 AND agent = $3 AND task = $4 AND run_key = $5 AND NOT is_retracted;
