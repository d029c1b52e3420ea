-- The details of agent $2 on benchmark $1, and that benchmark's section of the settings.
SELECT (SELECT details FROM relix_store.result_details WHERE benchmark = $1 AND agent = $2),
       document -> 'benchmark' -> $1::text
FROM relix_store.settings
