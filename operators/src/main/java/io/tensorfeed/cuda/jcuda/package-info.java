/** Internal: the real driver, through JCuda, with nvJPEG through its JavaCPP binding. */
package io.tensorfeed.cuda.jcuda;
