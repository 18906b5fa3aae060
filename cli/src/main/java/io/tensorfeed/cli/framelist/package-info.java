/** Internal: reads frame lists. Their format is public; these classes are not. */
package io.tensorfeed.cli.framelist;
