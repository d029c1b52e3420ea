-- The rows outgrow work_mem, so PostgreSQL writes a temporary file, which a full disk refuses.
SET LOCAL work_mem = '64kB';
SELECT to_json(count(*) > 0 AND NOT current_setting('transaction_read_only')::boolean)
FROM unnest(array_fill(repeat('x', 1000), ARRAY[100]));
