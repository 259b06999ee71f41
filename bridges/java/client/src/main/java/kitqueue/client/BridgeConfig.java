package kitqueue.client;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import kitqueue.client.wire.Address;

/** Who this server is, and where its daemon and its files are. */
public final class BridgeConfig {
  private static final int MAX_NAME = 64;

  final String server;
  final Path outbox;
  Supplier<Path> secretFile;
  Supplier<List<Address>> addresses = () -> only("127.0.0.1:7477");
  Path certificate;
  String software = "kitqueue-java";
  String unreachableText = "§cMatchmaking is unreachable right now. Please try again shortly.";
  String wonText = "§e{winner} won. The result will count when matchmaking is back.";
  String drawnText = "§eIt is a draw. The result will count when matchmaking is back.";
  String region;
  Logger log = Logger.getLogger("kitqueue");
  LongSupplier nanoClock = System::nanoTime;

  /**
   * @param server the name by which the proxy knows this server
   * @param secretFile a copy of the daemon's secret file
   * @param outbox a folder for what must outlast a crash: results, rewards and exchanges
   */
  public BridgeConfig(String server, Path secretFile, Path outbox) {
    this.server = checkName(server, "server");
    this.secretFile = () -> secretFile;
    this.outbox = outbox;
  }

  /**
   * Names the daemon and its standbys, which are tried in turn. Each is {@code host:port} or {@code
   * tls://host:port}.
   */
  public BridgeConfig addresses(List<String> texts) {
    if (texts.isEmpty()) {
      throw new IllegalArgumentException("Name at least one daemon, such as 127.0.0.1:7477");
    }
    List<Address> parsed = texts.stream().map(Address::new).collect(Collectors.toList());
    addresses = () -> parsed;
    return this;
  }

  /**
   * Names a daemon that this server starts, whose address and secret file are known only once it
   * runs. Both are asked for before each attempt to connect, off the main thread. While {@code
   * address} gives null, nothing is dialled or logged.
   */
  public BridgeConfig daemon(Supplier<String> address, Supplier<Path> secretFile) {
    this.addresses = () -> only(address.get());
    this.secretFile = secretFile;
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

  /**
   * Where this server is, such as {@code eu}. Players pair in their region first. Empty is none.
   */
  public BridgeConfig region(String name) {
    region = name.trim().isEmpty() ? null : checkName(name.trim(), "region");
    return this;
  }

  /** What players read while the daemon is down. */
  public BridgeConfig unreachableText(String text) {
    unreachableText = text;
    return this;
  }

  /**
   * What fighters read if their match ends while the daemon is down.
   *
   * @param won has {@code {winner}} where the winning side's names go
   */
  public BridgeConfig resultTexts(String won, String drawn) {
    wonText = won;
    drawnText = drawn;
    return this;
  }

  /** Receives the bridge's warnings, and the answers to the console's commands. */
  public BridgeConfig logger(Logger logger) {
    log = logger;
    return this;
  }

  private static List<Address> only(String address) {
    return address == null
        ? Collections.emptyList()
        : Collections.singletonList(new Address(address));
  }

  private static String checkName(String name, String of) {
    if (name.isEmpty()
        || name.length() > MAX_NAME
        || name.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          "'" + name + "' is not a " + of + "'s name: use 1 to " + MAX_NAME + " printable letters");
    }
    return name;
  }
}
