SELECT to_json(NOT pg_is_in_recovery());
