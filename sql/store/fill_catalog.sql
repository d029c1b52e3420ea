INSERT INTO relix_store.metric_catalog
SELECT * FROM json_populate_recordset(NULL::relix_store.metric_catalog, $1);
