SELECT coalesce(json_agg(task), '[]') FROM relix_store.task_dates
WHERE benchmark = $1 AND released >= coalesce($2::date, '-infinity')
                     AND released <= coalesce($3::date, 'infinity');
