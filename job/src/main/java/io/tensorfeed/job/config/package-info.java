/** Internal: reads the configuration file. The file's keys are public; these classes are not. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.job.config;
