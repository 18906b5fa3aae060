/** Internal: the real driver, through JCuda, with nvJPEG through its JavaCPP binding. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cuda.jcuda;
