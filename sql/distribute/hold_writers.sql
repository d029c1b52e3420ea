-- Whoever changes runs locks their results first. Readers go on.
SET LOCAL idle_in_transaction_session_timeout = 0;
LOCK relix_store.results IN EXCLUSIVE MODE;
SELECT relix_store.await_commits();
