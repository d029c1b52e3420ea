INSERT INTO relix_store.samples (benchmark, agent, version, runs, digest, evidence, bytes)
VALUES ($1, $2, $3, $4, $5, $6, $7)
ON CONFLICT (benchmark, agent) DO UPDATE
SET version = excluded.version, runs = excluded.runs, digest = excluded.digest,
    evidence = excluded.evidence, bytes = excluded.bytes;
