-- $1 is a JSON array with an object for each row.
INSERT INTO relix_store.severity_levels
SELECT * FROM json_populate_recordset(NULL::relix_store.severity_levels, $1);
