ALTER TABLE refresh_run ADD COLUMN dataflow VARCHAR;
ALTER TABLE refresh_run ADD COLUMN offset_seconds INTEGER;
CREATE INDEX IF NOT EXISTS refresh_run_by_workspace ON refresh_run (workspace, serial DESC);
CREATE INDEX IF NOT EXISTS refresh_outcome_by_dataflow ON refresh_outcome (dataflow);
