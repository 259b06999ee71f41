package kitqueue.client;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import kitqueue.client.wire.Message;

/** What the server knows of a player. All but the name is optional. */
public final class PlayerInfo {
  final String name;
  String ip;
  Integer clientVersion;
  Device device = Device.PC;
  PlayerState state = PlayerState.AVAILABLE;
  String locale = "";
  int level;
  int ping;
  final Map<String, Integer> pings = new HashMap<>();

  public PlayerInfo(String name) {
    this.name = name;
  }

  /** The player's own address, not the proxy's. Anything but an IP socket counts as unknown. */
  public PlayerInfo address(SocketAddress socket) {
    InetAddress address =
        socket instanceof InetSocketAddress ? ((InetSocketAddress) socket).getAddress() : null;
    ip = address == null ? null : address.getHostAddress().replaceFirst("%.*", "");
    return this;
  }

  /** Minecraft's protocol number: 47 is 1.8, 735 is 1.16. A negative one counts as unknown. */
  public PlayerInfo clientVersion(int protocol) {
    clientVersion = protocol < 0 ? null : Message.count(protocol);
    return this;
  }

  public PlayerInfo device(Device device) {
    this.device = Objects.requireNonNull(device);
    return this;
  }

  public PlayerInfo state(PlayerState doing) {
    state = Objects.requireNonNull(doing);
    return this;
  }

  /** The client's language, such as {@code pt_br}, in any letter case. */
  public PlayerInfo locale(String name) {
    locale = Message.line(name.toLowerCase(Locale.ROOT));
    return this;
  }

  public PlayerInfo level(int value) {
    level = Message.count(value);
    return this;
  }

  public PlayerInfo ping(int millis) {
    ping = Message.count(millis);
    return this;
  }

  /** The player's latency to another server, where the network measures that. */
  public PlayerInfo pingTo(String server, int millis) {
    pings.put(server, Message.count(millis));
    return this;
  }
}
