SELECT to_json(EXISTS (SELECT FROM pg_extension WHERE extname = 'citus'));
