package kitqueue.paper.arena;

import java.util.ArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import kitqueue.paper.compat.Stacks;
import kitqueue.venue.Loadout;
import org.bukkit.entity.Player;
import org.bukkit.inventory.ItemStack;
import org.bukkit.inventory.PlayerInventory;
import org.bukkit.potion.PotionEffect;

/** Takes and gives what a player carries. */
public final class Loadouts {
  private Loadouts() {}

  public static Loadout of(Player player) {
    return Stacks.pack(
        player.getInventory().getContents(),
        player.getInventory().getArmorContents(),
        player.getActivePotionEffects().stream().map(Loadouts::store).collect(Collectors.toList()));
  }

  public static void strip(Player player) {
    PlayerInventory inventory = player.getInventory();
    inventory.clear();
    inventory.setArmorContents(new ItemStack[inventory.getArmorContents().length]);
    new ArrayList<>(player.getActivePotionEffects())
        .forEach(effect -> player.removePotionEffect(effect.getType()));
  }

  /** Replaces all that the player carries. */
  public static void give(Player player, Loadout loadout) {
    Consumer<PlayerInventory> items = Stacks.unpack(loadout);
    strip(player);
    items.accept(player.getInventory());
    for (Loadout.Effect effect : loadout.effects) {
      Stacks.effect(effect.type)
          .map(
              type ->
                  new PotionEffect(type, effect.ticks, effect.amplifier, false, effect.particles))
          .ifPresent(player::addPotionEffect);
    }
  }

  private static Loadout.Effect store(PotionEffect effect) {
    return new Loadout.Effect(
        Stacks.keyOf(effect.getType()),
        effect.getDuration(),
        effect.getAmplifier(),
        effect.hasParticles());
  }
}
