DELETE FROM relix_store.metric_catalog;
DELETE FROM relix_store.severity_levels;
