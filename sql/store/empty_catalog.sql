DELETE FROM relix_store.metric_catalog;
