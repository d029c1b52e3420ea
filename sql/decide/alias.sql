-- The published name that the logged name $2 of an agent or a benchmark ($1) stands for.
SELECT name FROM relix_store.aliases WHERE kind = $1 AND logged = $2
