/**
 * Internal: reads video files and URLs through FFmpeg's libraries, in this process. {@link VideoFile} gives a file as
 * frames. {@link PacketReader} gives any source's packets, and {@link DecodingReader} its decoded pictures.
 */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.media;
