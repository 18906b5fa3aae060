/** Internal: {@code tensorfeed send}, which reads pictures from files, cameras and pipes, and sends them as frames. */
package io.tensorfeed.cli.send;
