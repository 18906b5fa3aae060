/**
 * Public API: the settings that are not a recipe's.
 *
 * <p>All are immutable and copy their collections, so any thread may use them. A {@code with} method returns a changed
 * copy. It and the constructors throw {@link io.tensorfeed.settings.InvalidSettingException} for a value out of range.
 */
package io.tensorfeed.settings;
