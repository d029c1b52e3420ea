-- The causes of failure and the audit's findings. daemon/analysis/stored/layouts_diagnosis.c names
-- the same attributes in the same order.

CREATE TYPE relix_store.cause AS (
    kind text, name text, text text, from_transcript boolean,
    failing_runs bigint, passing_runs bigint, tasks bigint,
    failing_share float8, passing_share float8, beyond_chance boolean, examples text[]);

CREATE TYPE relix_store.failures AS (
    agent text, failing_runs bigint, passing_runs bigint,
    causes relix_store.cause[], kinds relix_store.cause[]);

CREATE TYPE relix_store.audit_finding AS (
    kind text, task text, runs bigint, evidence text, reason text, setting text, examples text[]);

CREATE TYPE relix_store.diagnosis AS (
    failures relix_store.failures[], findings relix_store.audit_finding[], tasks bigint,
    paged_tasks text[]);

ALTER TABLE relix_store.samples ADD diagnosis bytea NOT NULL DEFAULT '';
ALTER TABLE relix_store.board_details ADD diagnosis relix_store.diagnosis;
ALTER TABLE relix_store.samples ALTER diagnosis SET STORAGE EXTERNAL;
ALTER TABLE relix_store.board_details ALTER diagnosis SET STORAGE EXTERNAL;
