/** Internal: pictures, and the readers that need no ffmpeg: image files, raw frames, Y4M and MJPEG. */
package io.tensorfeed.cli.send.picture;
