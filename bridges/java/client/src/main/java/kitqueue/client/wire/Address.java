package kitqueue.client.wire;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a daemon listens: {@code host:port} or {@code tls://host:port}. */
public final class Address {
  // java.net.URI is not used, since it refuses the underscores in Docker's host names.
  private static final Pattern FORM =
      Pattern.compile("(?<tls>tls://)?(\\[(?<v6>[^\\]]+)]|(?<name>[\\w.-]+)):(?<port>\\d{1,5})");
  private static final int MAX_PORT = 65535;

  final String host;
  final int port;
  final boolean tls;
  private final String text;

  public Address(String text) {
    Matcher parts = FORM.matcher(text.trim());
    this.port = parts.matches() ? Integer.parseInt(parts.group("port")) : 0;
    if (port < 1 || port > MAX_PORT) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a daemon's address: write host:port or tls://host:port");
    }
    this.host = parts.group("v6") == null ? parts.group("name") : parts.group("v6");
    this.tls = parts.group("tls") != null;
    this.text = text;
  }

  @Override
  public String toString() {
    return text;
  }
}
