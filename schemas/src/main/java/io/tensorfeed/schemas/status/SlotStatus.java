package io.tensorfeed.schemas.status;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one slot of the job stands. Rates are a second, since its last status.
 *
 * @param slot counts from 0, up to {@code slots}
 * @param lagSeconds how long the last record had waited in Kafka; 0 where the slot has caught up
 * @param recipes each running recipe's hash, by its name
 * @param recipeVersion the applied version that runs; null for the recipes that the job was started with
 * @param recipeProblem why the newest applied version does not run
 */
public record SlotStatus(
        long timeMillis,
        String job,
        int slot,
        int slots,
        String backend,
        @Nullable String device,
        double recordRate,
        double outputRate,
        double lagSeconds,
        int hardwareDecoders,
        int softwareDecoders,
        Map<String, String> recipes,
        @Nullable Long recipeVersion,
        @Nullable String recipeProblem)
        implements Status {}
