/** Internal: {@code tensorfeed doctor}, its search for a descriptor and its picture. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.doctor;
