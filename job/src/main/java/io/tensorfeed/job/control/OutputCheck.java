package io.tensorfeed.job.control;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import java.io.IOException;
import java.io.Serializable;

/** Compares a configuration's output topics with the brokers. */
public interface OutputCheck extends Serializable {
    /**
     * Returns if the recipes can be published.
     *
     * @throws ConfigException naming what to change
     * @throws IOException if no broker answers
     */
    void require(JobConfig config) throws ConfigException, IOException;
}
