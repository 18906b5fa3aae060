/** Public API: a client of a schema registry that speaks Confluent's REST API, for the codecs. */
package io.tensorfeed.schemas.registry;
