package kitqueue.venue;

/**
 * Builds one kit's {@link Loadout} from the server's own items. A method that cannot do as asked
 * throws an {@link IllegalArgumentException} that says why.
 */
public interface Outfitter {
  /** The armour slots, in the order in which a server keeps them. */
  enum Piece {
    BOOTS,
    LEGGINGS,
    CHESTPLATE,
    HELMET
  }

  /** Puts the gear into the next free slots, as many as its amount needs. */
  void carry(Gear gear);

  void wear(Piece piece, Gear gear);

  /** Adds an effect that lasts the whole round. Levels count from 1. */
  void affect(String effect, int level);

  Loadout finish();
}
