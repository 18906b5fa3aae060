/**
 * Public API: the three records as immutable values, and their codecs.
 *
 * <p>The classes are written by hand and live outside the Avro namespace {@code io.tensorfeed}, so they neither clash
 * with classes that users generate from the schemas nor need Avro's list of trusted classes.
 */
package io.tensorfeed.schemas;
