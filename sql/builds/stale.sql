-- Also drops the builds of results that were renamed or purged. Their events stay.
WITH unfollowed AS (
    DELETE FROM relix_store.followed_results
    WHERE (benchmark, agent) IN (
        SELECT benchmark, agent FROM relix_store.followed_results
        EXCEPT SELECT benchmark, agent FROM relix_store.wanted_samples)
    RETURNING benchmark, agent
), dropped AS (
    DELETE FROM relix_store.builds b USING unfollowed u
    WHERE (b.benchmark, b.agent) = (u.benchmark, u.agent)
)
SELECT benchmark, agent FROM relix_store.stale_builds($1);
