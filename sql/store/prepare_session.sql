-- The server ends a query, and frees its locks, soon after its client has gone.
SET client_connection_check_interval = '250ms';
