package kitqueue.client;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import kitqueue.client.wire.Message;
import kitqueue.client.wire.Messages;

/** What this server can host. By default that is any kit, and any number of matches. */
public final class ServerStatus {
  private static final double LOAD_STEPS = 20;

  private final boolean hasLobbySpawn;
  private double load;
  private Integer capacity;
  private List<String> kits;

  /** Nobody may queue on a server without a lobby spawn. */
  public ServerStatus(boolean hasLobbySpawn) {
    this.hasLobbySpawn = hasLobbySpawn;
  }

  /**
   * How busy the server is, from 0 to 1. It is rounded, so that noise is not reported as change.
   */
  public ServerStatus load(double load) {
    this.load = Math.round(Message.fraction(load) * LOAD_STEPS) / LOAD_STEPS;
    return this;
  }

  /** How many matches it can host at once. 0 makes a pure lobby. */
  public ServerStatus capacity(int matches) {
    capacity = Message.count(matches);
    return this;
  }

  /** The kits that it has arenas for. */
  public ServerStatus kits(Collection<String> kits) {
    this.kits = new ArrayList<>(new TreeSet<>(kits));
    return this;
  }

  Messages.ServerStatus toMessage() {
    Messages.ServerStatus message = new Messages.ServerStatus(hasLobbySpawn);
    message.load = load;
    message.capacity = capacity;
    message.kits = kits;
    return message;
  }
}
