-- A run keeps its own facts.
ALTER TABLE relix_store.runs
    ADD agent_version text,
    ADD invalidation text; -- final or until_retried
