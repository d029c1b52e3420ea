-- While a daemon governs the settings, no command's config replaces them. A daemon renews its term
-- as it runs, so the term of one that was killed runs out.
ALTER TABLE relix_store.settings
    ADD daemon_config text, -- the path of the config file, if the document came from a daemon's
    ADD governed_until timestamptz;
