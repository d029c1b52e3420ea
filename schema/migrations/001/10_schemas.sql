CREATE SCHEMA relix_store;
COMMENT ON SCHEMA relix_store IS 'The tables of relix. They may change; query the schema relix.';

CREATE SCHEMA relix;
COMMENT ON SCHEMA relix IS 'Agent reliability: runs, metrics and where they came from.';

CREATE TABLE relix_store.migrations (
    version integer PRIMARY KEY,
    applied_at timestamptz NOT NULL DEFAULT now()
);
