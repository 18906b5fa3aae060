/** Internal: pictures, and the readers that need no ffmpeg: image files, raw frames, Y4M and MJPEG. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.send.picture;
