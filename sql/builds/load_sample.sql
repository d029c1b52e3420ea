-- A build that has no sample of its own has all that are in the result's.
SELECT coalesce(
    (SELECT bytes FROM relix_store.build_samples WHERE benchmark = $1 AND agent = $2 AND name = $3),
    (SELECT bytes FROM relix_store.samples WHERE benchmark = $1 AND agent = $2));
