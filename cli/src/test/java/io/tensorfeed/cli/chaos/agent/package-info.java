/**
 * A Java agent for a TaskManager or a command under test, so that the product needs no hook for faults. It lives in the system's
 * class loader and the product in each job's, so it may name only the JDK and what is in Flink's {@code lib/}.
 */
package io.tensorfeed.cli.chaos.agent;
