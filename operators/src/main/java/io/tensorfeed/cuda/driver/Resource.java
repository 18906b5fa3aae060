package io.tensorfeed.cuda.driver;

/** Something native with one owner, who closes it once, after the last work that uses it is complete. */
public interface Resource extends AutoCloseable {
    @Override
    void close();
}
