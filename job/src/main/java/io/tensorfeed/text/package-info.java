/** Internal: reads the text that users type, for the configuration and the commands alike. */
package io.tensorfeed.text;
