-- Without statistics, the planner takes a new benchmark to have a handful of votes.
SET LOCAL default_statistics_target = 10;
ANALYZE (SKIP_LOCKED) relix_store.votes, relix_store.vote_sources;
