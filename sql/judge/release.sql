DELETE FROM relix_store.judge_claims WHERE (annotator_id, result_id, identity) = ($1, $2, $3);
