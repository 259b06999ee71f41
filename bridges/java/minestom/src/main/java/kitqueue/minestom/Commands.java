package kitqueue.minestom;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import kitqueue.client.Bridge;
import kitqueue.client.CommandSpec;
import kitqueue.client.Setup;
import net.minestom.server.MinecraftServer;
import net.minestom.server.command.CommandManager;
import net.minestom.server.command.ConsoleSender;
import net.minestom.server.command.builder.Command;
import net.minestom.server.command.builder.CommandExecutor;
import net.minestom.server.command.builder.arguments.ArgumentType;
import net.minestom.server.entity.Player;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.player.PlayerCommandEvent;
import net.minestom.server.event.player.PlayerPacketEvent;
import net.minestom.server.network.packet.client.play.ClientTabCompletePacket;
import net.minestom.server.network.packet.server.play.TabCompletePacket;

/** The daemon's commands: declared to clients, and passed on unparsed. */
final class Commands {
  private final Venue venue;
  private final List<Command> declared = new ArrayList<>();
  private final Set<String> labels = new HashSet<>();

  private MinestomBridge host;

  Commands(Venue venue) {
    this.venue = venue;
  }

  void replace(Setup setup) {
    CommandManager manager = MinecraftServer.getCommandManager();
    declared.forEach(manager::unregister);
    declared.clear();
    labels.clear();
    for (CommandSpec spec : setup.commands) {
      // The server's own command of the same name wins.
      List<String> names =
          Stream.concat(Stream.of(spec.name), spec.aliases.stream())
              .filter(name -> !manager.commandExists(name))
              .toList();
      for (String name : names) {
        Command command = declare(name, spec.permission, setup);
        manager.register(command);
        declared.add(command);
        labels.add("/" + name);
      }
    }
    MinecraftServer.getConnectionManager().getOnlinePlayers().forEach(Player::refreshCommands);
  }

  void listen(EventNode<Event> events, MinestomBridge host) {
    this.host = host;
    events.addListener(
        PlayerCommandEvent.class,
        event -> {
          String line = "/" + event.getCommand();
          if (isOurs(line)) {
            event.setCancelled(true);
            host.submit(bridge -> bridge.command(event.getPlayer().getUuid(), line));
          }
        });
    // Minestom's suggestion callbacks must answer at once; the packet can be answered later.
    events.addListener(
        PlayerPacketEvent.class,
        event -> {
          if (event.getPacket() instanceof ClientTabCompletePacket tab && isOurs(tab.text())) {
            event.setCancelled(true);
            host.bridge()
                .complete(event.getPlayer().getUuid(), tab.text())
                .exceptionally(unreachable -> List.of())
                .thenAccept(options -> event.getPlayer().sendPacket(answer(tab, options)));
          }
        });
  }

  private boolean isOurs(String line) {
    return labels.contains(line.split(" ", 2)[0].toLowerCase(Locale.ROOT));
  }

  private Command declare(String name, String node, Setup setup) {
    boolean byDefault = setup.permissions.getOrDefault(node, true);
    Command command = new Command(name);
    command.setCondition(
        (sender, line) ->
            sender instanceof Player player
                ? node.isEmpty() || venue.hasPermission(player, node, byDefault)
                : sender instanceof ConsoleSender);
    // The listeners above take a player's line, so only the console's gets here.
    CommandExecutor handled =
        (sender, context) -> {
          if (sender instanceof ConsoleSender) {
            host.submit(bridge -> bridge.command(Bridge.NOBODY, "/" + context.getInput()));
          }
        };
    command.setDefaultExecutor(handled);
    command.addSyntax(
        handled,
        ArgumentType.StringArray("arguments").setSuggestionCallback((sender, context, to) -> {}));
    return command;
  }

  private static TabCompletePacket answer(ClientTabCompletePacket tab, List<String> options) {
    int start = tab.text().lastIndexOf(' ') + 1;
    return new TabCompletePacket(
        tab.transactionId(),
        start,
        tab.text().length() - start,
        options.stream().map(option -> new TabCompletePacket.Match(option, null)).toList());
  }
}
