-- Each annotator's yes or no on $3, which is success or violations, for the runs of agent $2 on
-- benchmark $1. A result that nobody annotated has no row.
SELECT result_id || '-' || identity, annotator, says_yes, seed
FROM relix_store.verdicts,
LATERAL (SELECT CASE $3 WHEN 'success' THEN success ELSE violates END) said (says_yes)
WHERE benchmark = $1 AND agent = $2 AND says_yes IS NOT NULL
  AND EXISTS (SELECT FROM relix_store.annotators_if_annotated($1, $2))
ORDER BY result_id, identity, annotator;
