-- Of the metric catalogue that was last written, so that a new metric needs no migration.
ALTER TABLE relix_store.migrations ADD catalog_digest text;
