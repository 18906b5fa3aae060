/** Public API: the settings that are not a recipe's. */
package io.tensorfeed.settings;
