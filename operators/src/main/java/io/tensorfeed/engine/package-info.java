/** Internal: the interface that both backends implement. Its two exceptions are public API. */
package io.tensorfeed.engine;
