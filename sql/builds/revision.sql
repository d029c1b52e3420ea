SELECT coalesce(sum(revision), 0)::bigint FROM relix_store.followed_results;
