-- The size of the set, where a run's log lists only some of its tasks; see daemon/store/unlisted.h.
ALTER TABLE relix_store.runs ADD task_count bigint;
CREATE INDEX ON relix_store.runs (result_id) WHERE task_count IS NOT NULL;
