-- Merges the JSON object $2 into what was set for agent $1. A null takes its key back.
INSERT INTO relix_store.agent_overrides AS stored (agent, details)
VALUES ($1, jsonb_strip_nulls($2::jsonb))
ON CONFLICT (agent) DO UPDATE SET details = jsonb_strip_nulls(stored.details || $2::jsonb)
