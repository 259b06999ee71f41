package kitqueue.client;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import kitqueue.client.wire.Address;

/** Who this server is, and where its daemon and its files are. */
public final class BridgeConfig {
  private static final int MAX_NAME = 64;

  final String server;
  final Path secretFile;
  final Path outbox;
  List<Address> addresses = Collections.singletonList(new Address("127.0.0.1:7477"));
  Path certificate;
  String software = "kitqueue-java";
  String unreachableText = "§cMatchmaking is unreachable right now. Please try again shortly.";
  Logger log = Logger.getLogger("kitqueue");
  LongSupplier nanoClock = System::nanoTime;

  /**
   * @param server the name by which the proxy knows this server
   * @param secretFile a copy of the daemon's secret file
   * @param outbox a folder for what must outlast a crash: results, rewards and exchanges
   */
  public BridgeConfig(String server, Path secretFile, Path outbox) {
    if (server.isEmpty()
        || server.length() > MAX_NAME
        || server.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          "'" + server + "' is not a server's name: use 1 to " + MAX_NAME + " printable letters");
    }
    this.server = server;
    this.secretFile = secretFile;
    this.outbox = outbox;
  }

  /** Each is {@code host:port} or {@code tls://host:port}. They are tried in turn. */
  public BridgeConfig addresses(List<String> texts) {
    if (texts.isEmpty()) {
      throw new IllegalArgumentException("Name at least one daemon, such as 127.0.0.1:7477");
    }
    addresses = texts.stream().map(Address::new).collect(Collectors.toList());
    return this;
  }

  /** A PEM file to trust for TLS, in place of Java's own authorities. */
  public BridgeConfig certificate(Path pem) {
    certificate = pem;
    return this;
  }

  /** The server's kind and version, for the daemon's log. */
  public BridgeConfig software(String description) {
    software = description;
    return this;
  }

  /** The one text that the daemon cannot send. */
  public BridgeConfig unreachableText(String text) {
    unreachableText = text;
    return this;
  }

  public BridgeConfig logger(Logger logger) {
    log = logger;
    return this;
  }
}
