package kitqueue.venue;

import java.util.ArrayList;
import java.util.List;

/** Stands in for a server: it writes down what it is asked for, in place of the items. */
final class ListingOutfitter implements Outfitter {
  private final List<String> lines = new ArrayList<>();

  @Override
  public void carry(Gear gear) {
    lines.add(describe(gear));
  }

  @Override
  public void wear(Piece piece, Gear gear) {
    lines.add(piece + " " + describe(gear));
  }

  @Override
  public void affect(String effect, int level) {
    lines.add(effect + " " + level);
  }

  @Override
  public Loadout finish() {
    return new Loadout(null, String.join("; ", lines), List.of());
  }

  private static String describe(Gear gear) {
    String potion = gear.potion == null ? "" : " of " + gear.potion.name;
    return gear.amount + " " + gear.item + potion + " " + gear.enchantments;
  }
}
