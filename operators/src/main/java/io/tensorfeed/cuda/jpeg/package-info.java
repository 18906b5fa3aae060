/** Decodes images onto the device: JPEG with nvJPEG, and the rest on the host. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cuda.jpeg;
