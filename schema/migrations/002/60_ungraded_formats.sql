-- The format that says whether a watched log was deleted for a retry. Format 1 noted only Harbor's.
ALTER TABLE relix_store.ungraded_trials ADD format text NOT NULL DEFAULT 'harbor';
ALTER TABLE relix_store.ungraded_trials ALTER format DROP DEFAULT;
