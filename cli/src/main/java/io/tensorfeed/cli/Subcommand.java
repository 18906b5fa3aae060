package io.tensorfeed.cli;

import java.util.concurrent.Callable;

/** A picocli command of a module that depends on this one. {@link Main} finds it as a service. */
public interface Subcommand extends Callable<Integer> {}
