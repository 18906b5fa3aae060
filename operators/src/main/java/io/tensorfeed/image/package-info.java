/** Internal: reads the structure of JPEG and PNG files, checks them, and decodes them on the host. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.image;
