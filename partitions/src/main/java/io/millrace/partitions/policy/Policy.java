package io.millrace.partitions.policy;

import io.millrace.workspaces.settings.Grain;

/**
 * An incremental refresh policy.
 *
 * @param column the date or datetime column that decides a row's partition
 * @param storeCount whole periods to keep, besides the current one
 * @param refreshCount the newest periods, which a refresh reloads
 * @param completeOnly whether the period that has not ended yet is left out
 * @param fromSettings false for an export's policy, and for any that was stored before this was recorded
 */
public record Policy(
        String column,
        int storeCount,
        Grain storeGrain,
        int refreshCount,
        Grain refreshGrain,
        boolean completeOnly,
        boolean fromSettings) {}
