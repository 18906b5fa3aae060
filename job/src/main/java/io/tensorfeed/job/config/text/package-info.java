/** Internal: text as people type and save it, for the configuration file and the frame list alike. */
package io.tensorfeed.job.config.text;
