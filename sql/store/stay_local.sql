-- With $1, Citus does not repeat the transaction's next definitions on its workers.
SELECT set_config('citus.enable_ddl_propagation', (NOT $1::boolean)::text, true);
