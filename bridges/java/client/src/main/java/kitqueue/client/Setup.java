package kitqueue.client;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import kitqueue.client.wire.Messages;

/** The commands, permission nodes and kits that the daemon has. */
public final class Setup {
  /**
   * The commands to register before the daemon is first reached. They say that it is unreachable.
   */
  static final Setup OFFLINE =
      new Setup(
          Arrays.asList(
              offline("queue", "q"),
              offline("quickqueue", "qq"),
              offline("requeue", "rq"),
              offline("leavequeue", "lq")),
          Collections.emptyMap(),
          Collections.emptyList());

  public final List<CommandSpec> commands;

  /**
   * The permission nodes. Each is true if everyone has it by default, and false if only operators
   * do.
   */
  public final Map<String, Boolean> permissions;

  public final List<String> kits;

  private Setup(List<CommandSpec> commands, Map<String, Boolean> permissions, List<String> kits) {
    this.commands = Collections.unmodifiableList(commands);
    this.permissions = permissions;
    this.kits = kits;
  }

  static Setup from(Messages.Setup setup) {
    List<CommandSpec> commands = new ArrayList<>();
    for (Messages.CommandSpec each : setup.commands) {
      commands.add(new CommandSpec(each.name, each.aliases, each.permission, each.description));
    }
    return new Setup(commands, setup.permissions, setup.kits);
  }

  private static CommandSpec offline(String name, String alias) {
    return new CommandSpec(name, Collections.singletonList(alias), "", "");
  }
}
