package io.tensorfeed.cli.options;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.schemas.Text;
import java.net.BindException;
import java.net.InetSocketAddress;

/** Where a command's own server listens. */
public final class ListenAddress {
    private ListenAddress() {}

    /** From the options {@code --host} and {@code --port}. */
    public static InetSocketAddress of(String host, int port) throws ConfigException {
        if (port < 0 || port > Character.MAX_VALUE) {
            throw new ConfigException("--port must be from 0 to 65535, not " + port);
        }
        InetSocketAddress address = new InetSocketAddress(host.strip(), port);
        if (address.isUnresolved()) {
            throw new ConfigException(
                    "--host " + Text.quote(host) + " is no address; 0.0.0.0 is all of this machine's");
        }
        return address;
    }

    public static ConfigException refused(InetSocketAddress address, BindException why) {
        return new ConfigException("cannot listen on " + Text.quote(address.getHostString()) + ", port "
                + address.getPort() + ": " + why.getMessage() + "; see --host and --port");
    }
}
