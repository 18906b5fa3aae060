/** Internal: the plain-Java backend. Its arithmetic is the kernels', operation for operation. */
package io.tensorfeed.cpu;
