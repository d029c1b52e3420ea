-- For DuckDB: each row of the Parquet file on standard input, as a line of JSON.
SET autoinstall_known_extensions = false;
SET temp_directory = '';
SET memory_limit = '1GB';
SELECT to_json(t) FROM read_parquet('/dev/stdin') t;
