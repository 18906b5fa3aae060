/**
 * Public API: the four records as immutable values, and their codecs.
 *
 * <p>Any thread may use a value or a codec. A value copies its lists and maps, but shares its {@link
 * io.tensorfeed.schemas.ByteSlice}. It checks none of its fields, and takes null only where one is {@code @Nullable}.
 *
 * <p>The classes are written by hand and live outside the Avro namespace {@code io.tensorfeed}, so they neither clash
 * with classes that users generate from the schemas nor need Avro's list of trusted classes.
 */
package io.tensorfeed.schemas;
