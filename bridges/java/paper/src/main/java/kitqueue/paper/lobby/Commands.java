package kitqueue.paper.lobby;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import kitqueue.client.Bridge;
import kitqueue.client.CommandSpec;
import kitqueue.client.Setup;
import kitqueue.paper.compat.Servers;
import org.bukkit.Server;
import org.bukkit.command.Command;
import org.bukkit.command.CommandSender;
import org.bukkit.command.ConsoleCommandSender;
import org.bukkit.command.PluginIdentifiableCommand;
import org.bukkit.command.RemoteConsoleCommandSender;
import org.bukkit.entity.Player;
import org.bukkit.event.EventHandler;
import org.bukkit.event.Listener;
import org.bukkit.event.player.PlayerCommandPreprocessEvent;
import org.bukkit.permissions.Permission;
import org.bukkit.permissions.PermissionDefault;
import org.bukkit.plugin.Plugin;

/** The daemon's commands and permission nodes, registered as it announces them, and /forfeit. */
public final class Commands implements Listener {
  private static final String NAMESPACE = "kitqueue:";

  private final Plugin plugin;
  private final Server server;
  private final Supplier<Bridge> bridge;
  private final String nothingToForfeit;
  private final Completions completions;

  /** Our commands, by every label that reaches one. Tab completion reads it off the main thread. */
  private final Map<String, Ours> registered = new ConcurrentHashMap<>();

  private Set<String> taken = Collections.emptySet();

  public Commands(Plugin plugin, Supplier<Bridge> bridge, String nothingToForfeit) {
    this.plugin = plugin;
    this.server = plugin.getServer();
    this.bridge = bridge;
    this.nothingToForfeit = nothingToForfeit;
    this.completions = new Completions(bridge);
  }

  /** The command's name in a typed line, without its slash. */
  public static String label(String line) {
    return line.split(" ", 2)[0].replaceFirst("^/", "").toLowerCase(Locale.ROOT);
  }

  /** Whether the line runs a command of ours, and not one that another plugin has taken since. */
  public boolean owns(String line) {
    Command ours = registered.get(label(line));
    return ours != null && ours == Servers.commandMap(server).getCommand(label(line));
  }

  public void tick() {
    completions.tick();
  }

  public void replace(Setup setup) {
    unregister();
    setup.permissions.forEach(this::declare);
    Set<String> refused = new TreeSet<>();
    setup.commands.forEach(spec -> register(new Forwarded(spec), refused));
    register(new Forfeit(), refused);
    if (!refused.isEmpty() && !refused.equals(taken)) {
      String advice = "Left to the plugins that have them: /%s. For ours, type /%s%s";
      plugin
          .getLogger()
          .info(
              String.format(
                  advice, String.join(", /", refused), NAMESPACE, refused.iterator().next()));
    }
    taken = refused;
    Servers.announceCommands(server);
  }

  public void unregister() {
    Map<String, Command> known = Servers.commandsByLabel(server);
    registered.keySet().stream().filter(this::owns).forEach(known::remove);
    registered.clear();
  }

  /** Completes a line, if it has one of our commands and the start of an argument. */
  public Optional<List<String>> complete(Player player, String line) {
    return Optional.ofNullable(registered.get(label(line)))
        .filter(command -> line.contains(" "))
        .map(command -> command.complete(player, line.substring(line.indexOf(' ') + 1)));
  }

  /** Puts our commands' names in lower case, since Paper's own look-up minds letter case. */
  @EventHandler(ignoreCancelled = true)
  public void onTyped(PlayerCommandPreprocessEvent event) {
    String line = event.getMessage();
    if (owns(line)) {
      int space = line.indexOf(' ');
      event.setMessage("/" + label(line) + (space < 0 ? "" : line.substring(space)));
    }
  }

  private void declare(String node, boolean everyone) {
    PermissionDefault byDefault = everyone ? PermissionDefault.TRUE : PermissionDefault.OP;
    Permission known = server.getPluginManager().getPermission(node);
    if (known == null) {
      server.getPluginManager().addPermission(new Permission(node, byDefault));
    } else if (known.getDefault() != byDefault) {
      known.setDefault(byDefault);
    }
  }

  /** The command map takes another plugin's alias over, so whatever it displaced is put back. */
  private void register(Ours command, Set<String> refused) {
    Map<String, Command> known = Servers.commandsByLabel(server);
    Map<String, Command> holders = new HashMap<>();
    List<String> names = new ArrayList<>(command.getAliases());
    names.add(command.getName());
    for (String name : names) {
      for (String label : Arrays.asList(label(name), NAMESPACE + label(name))) {
        holders.put(label, known.get(label));
      }
    }
    Servers.commandMap(server).register(plugin.getName(), command);
    holders.forEach(
        (label, holder) -> {
          if (holder == null) {
            registered.put(label, command);
            return;
          }
          if (known.get(label) == command) {
            known.put(label, holder);
          }
          if (!registered.containsKey(label)) {
            refused.add(label);
          }
        });
  }

  /** Returns null for a command block or the like, which must not get the console's rights. */
  private static UUID idOf(CommandSender sender) {
    if (sender instanceof Player) {
      return ((Player) sender).getUniqueId();
    }
    boolean isConsole =
        sender instanceof ConsoleCommandSender || sender instanceof RemoteConsoleCommandSender;
    return isConsole ? Bridge.NOBODY : null;
  }

  private abstract class Ours extends Command implements PluginIdentifiableCommand {
    Ours(String name, String description, List<String> aliases) {
      super(name, description, "/" + name, new ArrayList<>(aliases));
    }

    abstract void run(CommandSender sender, String arguments);

    abstract List<String> complete(CommandSender sender, String arguments);

    @Override
    public Plugin getPlugin() {
      return plugin;
    }

    @Override
    public boolean execute(CommandSender sender, String label, String[] args) {
      if (idOf(sender) != null) {
        run(sender, String.join(" ", args));
      } else {
        sender.sendMessage("Only players and the console can use this command.");
      }
      return true;
    }

    @Override
    public List<String> tabComplete(CommandSender sender, String label, String[] args) {
      return idOf(sender) != null ? complete(sender, String.join(" ", args)) : new ArrayList<>();
    }
  }

  private final class Forwarded extends Ours {
    Forwarded(CommandSpec spec) {
      super(spec.name, spec.description, spec.aliases);
      setPermission(spec.permission.isEmpty() ? null : spec.permission);
    }

    @Override
    void run(CommandSender sender, String arguments) {
      bridge.get().command(idOf(sender), ("/" + getName() + " " + arguments).trim());
    }

    @Override
    List<String> complete(CommandSender sender, String arguments) {
      return completions.of(idOf(sender), "/" + getName() + " " + arguments);
    }
  }

  private final class Forfeit extends Ours {
    Forfeit() {
      super("forfeit", "Give up your match.", Collections.emptyList());
    }

    @Override
    void run(CommandSender sender, String arguments) {
      if (!bridge.get().forfeit(idOf(sender))) {
        sender.sendMessage(nothingToForfeit);
      }
    }

    @Override
    List<String> complete(CommandSender sender, String arguments) {
      return new ArrayList<>();
    }
  }
}
