INSERT INTO relix_store.samples (benchmark, agent, version, formula_version, runs, digest,
                                 retractions, run_overview, bytes, diagnosis, build_listing)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
ON CONFLICT (benchmark, agent) DO UPDATE
SET version = excluded.version, formula_version = excluded.formula_version, runs = excluded.runs,
    digest = excluded.digest, retractions = excluded.retractions,
    run_overview = excluded.run_overview, bytes = excluded.bytes, diagnosis = excluded.diagnosis,
    build_listing = excluded.build_listing, read_at = excluded.read_at;
