-- What was rejected yesterday, and why?
-- Days follow the session's time zone.
SELECT source, field, message, count(*) AS records, min(line) AS first_line
FROM relix.rejects
WHERE received_at >= current_date - 1 AND received_at < current_date
GROUP BY source, field, message
ORDER BY records DESC, source, first_line;
