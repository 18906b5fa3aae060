/** Internal: {@code tensorfeed ingest}, which passes the packets of the configuration's cameras to Kafka. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.ingest;
