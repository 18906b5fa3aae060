/** Internal: reads the configuration file. The file's keys are public; these classes are not. */
package io.tensorfeed.job.config;
