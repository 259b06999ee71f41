package kitqueue.paper;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import kitqueue.client.Bridge;
import kitqueue.paper.arena.Belongings;
import kitqueue.paper.arena.Loadouts;
import kitqueue.paper.arena.Spots;
import kitqueue.venue.Loadout;
import kitqueue.venue.Spot;
import kitqueue.venue.setup.Operator;
import kitqueue.venue.setup.Refusal;
import kitqueue.venue.setup.Steps;
import org.bukkit.GameMode;
import org.bukkit.command.Command;
import org.bukkit.command.CommandSender;
import org.bukkit.command.TabExecutor;
import org.bukkit.entity.Player;

/** Gives {@code /kqsetup} to its {@link Steps}. */
final class SetupCommand implements TabExecutor {
  private final Bridge bridge;
  private final Steps steps;
  private final Belongings belongings;
  private final Map<UUID, String> editing;

  /** {@code editing} has the kit that each player is editing. */
  SetupCommand(Bridge bridge, Steps steps, Belongings belongings, Map<UUID, String> editing) {
    this.bridge = bridge;
    this.steps = steps;
    this.belongings = belongings;
    this.editing = editing;
  }

  @Override
  public boolean onCommand(CommandSender sender, Command command, String label, String[] args) {
    if (!(sender instanceof Player)) {
      tell(sender, "", steps.runAtConsole(args));
      bridge.statusChanged();
      return true;
    }
    try {
      String reply = steps.run(new InGame((Player) sender), args);
      bridge.statusChanged();
      tell(sender, "§a", reply);
    } catch (Refusal refusal) {
      tell(sender, "§c", refusal.getMessage());
    }
    return true;
  }

  @Override
  public List<String> onTabComplete(
      CommandSender sender, Command command, String label, String[] args) {
    return steps.complete(args);
  }

  private static void tell(CommandSender sender, String colour, String lines) {
    Stream.of(lines.split("\n")).forEach(line -> sender.sendMessage(colour + line));
  }

  private final class InGame implements Operator {
    private final Player player;
    private final UUID id;

    InGame(Player player) {
      this.player = player;
      this.id = player.getUniqueId();
    }

    @Override
    public Spot position() {
      return Spots.of(player.getLocation());
    }

    @Override
    public boolean isInMatch() {
      return bridge.matchOf(id).isPresent();
    }

    @Override
    public Optional<String> editedKit() {
      return Optional.ofNullable(editing.get(id));
    }

    @Override
    public void beginEditing(String kit, Optional<Loadout> saved) {
      editing.put(id, kit);
      // This takes the lobby item away, before it can be kept or saved.
      bridge.playerChanged(id);
      belongings.keep(player);
      Loadouts.strip(player);
      player.setGameMode(GameMode.CREATIVE);
      saved.ifPresent(loadout -> Loadouts.give(player, loadout));
    }

    @Override
    public Loadout loadout() {
      return Loadouts.of(player);
    }

    @Override
    public void stopEditing() {
      editing.remove(id);
      belongings.restore(player);
      bridge.playerChanged(id);
    }
  }
}
