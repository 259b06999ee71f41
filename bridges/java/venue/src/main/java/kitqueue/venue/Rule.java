package kitqueue.venue;

import java.util.Locale;

/** Ways in which a kit departs from a plain fight to the death. */
public enum Rule {
  /** Place blocks and liquids, and break what was placed. */
  BUILD,
  /** Break the arena's own blocks. */
  BREAK,
  /** Hits knock back and do no harm. */
  NO_DAMAGE,
  /** Blows do nothing at all. What is thrown or shot still lands. */
  NO_HITS,
  NO_HUNGER,
  /** A full stomach does not heal. Potions and golden apples do. */
  NO_REGEN,
  WATER_LOSES,
  /** The first to take a hundred hits loses. */
  BOXING;

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
