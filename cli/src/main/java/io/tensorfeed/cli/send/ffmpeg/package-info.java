/** Internal: runs the user's ffmpeg to read video files, URLs and capture devices. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.send.ffmpeg;
