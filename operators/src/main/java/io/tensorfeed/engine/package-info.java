/** Public API: two exceptions and the statistics. The interface that both backends implement is internal. */
package io.tensorfeed.engine;
