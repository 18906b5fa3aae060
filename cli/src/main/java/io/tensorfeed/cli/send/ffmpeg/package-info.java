/** Internal: runs the user's ffmpeg to read video files, URLs and capture devices. */
package io.tensorfeed.cli.send.ffmpeg;
