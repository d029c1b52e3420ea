-- Those of the run of benchmark $1, agent $2 and task $3 that has the key $4.
SELECT coalesce(json_agg(json_strip_nulls(json_build_object(
           'annotator', annotator, 'made_at', relix_store.utc(made_at), 'success', success,
           'score', score, 'confidence', confidence, 'abstained', abstained,
           'violations', violations, 'rubric', rubric, 'tags', tags, 'unjudged', unjudged,
           'note', note)) ORDER BY annotation_id), '[]')
FROM relix.annotations
WHERE benchmark = $1 AND agent = $2 AND task = $3 AND run_key = $4 AND NOT is_retracted;
