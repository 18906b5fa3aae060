/** Internal: which sources the user named, of what kind each is, and the options for reading them. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.send.source;
