/** Internal: reads the text that users type, for the configuration and the commands alike. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.text;
