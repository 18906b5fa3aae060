/** Internal: {@code tensorfeed doctor}, its search for a descriptor and its picture. */
package io.tensorfeed.cli.doctor;
