-- Where the workspace's map sent the credential's source when it was stored, as a JSON list. A server fills in older rows.
ALTER TABLE server_credential ADD COLUMN destinations VARCHAR;
