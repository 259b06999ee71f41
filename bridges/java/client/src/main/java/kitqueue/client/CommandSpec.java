package kitqueue.client;

import java.util.List;

/** A command to register. The daemon checks its permission; the server need only hide it. */
public final class CommandSpec {
  public final String name;
  public final List<String> aliases;

  /** The permission that the command needs, or an empty text if it needs none. */
  public final String permission;

  public final String description;

  CommandSpec(String name, List<String> aliases, String permission, String description) {
    this.name = name;
    this.aliases = aliases;
    this.permission = permission;
    this.description = description;
  }
}
