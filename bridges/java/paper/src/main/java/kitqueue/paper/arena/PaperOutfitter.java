package kitqueue.paper.arena;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import kitqueue.paper.compat.Stacks;
import kitqueue.venue.Gear;
import kitqueue.venue.Loadout;
import kitqueue.venue.Outfitter;
import org.bukkit.inventory.ItemStack;
import org.bukkit.potion.PotionEffectType;

/** Makes a kit of kits.yml out of this server's items. */
public final class PaperOutfitter implements Outfitter {
  /** Almost 14 hours, since old servers have no endless effect. */
  private static final int WHOLE_ROUND_TICKS = 1_000_000;

  private final List<ItemStack> slots = new ArrayList<>();
  private final ItemStack[] armour = new ItemStack[Piece.values().length];
  private final List<Loadout.Effect> effects = new ArrayList<>();

  @Override
  public void carry(Gear gear) {
    ItemStack one = make(gear);
    int perSlot = Math.max(1, one.getMaxStackSize());
    for (int left = gear.amount; left > 0; left -= perSlot) {
      ItemStack stack = one.clone();
      stack.setAmount(Math.min(left, perSlot));
      slots.add(stack);
    }
    if (slots.size() > Stacks.POCKETS) {
      throw new IllegalArgumentException(
          "the items up to here fill " + slots.size() + " slots of " + Stacks.POCKETS);
    }
  }

  @Override
  public void wear(Piece piece, Gear gear) {
    if (gear.amount > 1) {
      throw new IllegalArgumentException("only one can be worn; list the spares under items");
    }
    armour[piece.ordinal()] = make(gear);
  }

  @Override
  public void affect(String effect, int level) {
    PotionEffectType type = Stacks.effect(effect).orElseThrow(unknown("effect", effect));
    effects.add(new Loadout.Effect(Stacks.keyOf(type), WHOLE_ROUND_TICKS, level - 1, false));
  }

  @Override
  public Loadout finish() {
    return Stacks.pack(slots.toArray(new ItemStack[0]), armour, effects);
  }

  private static ItemStack make(Gear gear) {
    ItemStack stack = Stacks.named(gear.item).orElseThrow(unknown("item", gear.item));
    gear.enchantments.forEach(
        (name, level) ->
            stack.addUnsafeEnchantment(
                Stacks.enchantment(name).orElseThrow(unknown("enchantment", name)), level));
    return gear.potion == null
        ? stack
        : Stacks.fill(stack, gear.potion, gear.item.equals("splash_potion"));
  }

  private static Supplier<IllegalArgumentException> unknown(String what, String name) {
    return () -> new IllegalArgumentException("this server has no " + what + " \"" + name + "\"");
  }
}
