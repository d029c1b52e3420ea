-- Named for the members of a retraction's outcome that give their changes.
SELECT json_build_object('votes', (SELECT count(*) FROM relix_store.counted_votes),
                         'deleted_votes', (SELECT count(*) FROM relix_store.votes));
