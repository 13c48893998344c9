-- Spring Batch looks for a step's earlier executions before it starts the step, and its own script has no index for that.
CREATE INDEX batch_step_by_job ON BATCH_STEP_EXECUTION (JOB_EXECUTION_ID, STEP_NAME);
CREATE INDEX batch_job_by_instance ON BATCH_JOB_EXECUTION (JOB_INSTANCE_ID);
CREATE INDEX batch_parameter_by_job ON BATCH_JOB_EXECUTION_PARAMS (JOB_EXECUTION_ID);
