/** Internal: pictures, their times and numbers, and the readers of image files, raw frames, Y4M and MJPEG. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.picture;
