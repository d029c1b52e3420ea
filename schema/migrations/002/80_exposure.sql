-- When a run's task became public, as 2024-08-01.
ALTER TABLE relix_store.runs ADD task_released text COLLATE "C";
-- Whether any of its runs has ever said so. The runs of other results are not searched for dates.
ALTER TABLE relix_store.results ADD has_task_dates boolean NOT NULL DEFAULT false;
