package kitqueue.venue;

import java.util.Locale;

/** One of the potions that every Minecraft from 1.8 has, such as {@code strong_healing}. */
public final class Potion {
  private static final int STRONG_BIT = 32;
  private static final int LONG_BIT = 64;
  private static final int DRINK_BIT = 8192;
  private static final int SPLASH_BIT = 16384;

  /** Its name from Minecraft 1.9 on. */
  public final String name;

  private final int bits;

  private enum Brew {
    REGENERATION(1, STRONG_BIT | LONG_BIT),
    SWIFTNESS(2, STRONG_BIT | LONG_BIT),
    FIRE_RESISTANCE(3, LONG_BIT),
    POISON(4, STRONG_BIT | LONG_BIT),
    HEALING(5, STRONG_BIT),
    NIGHT_VISION(6, LONG_BIT),
    WEAKNESS(8, LONG_BIT),
    STRENGTH(9, STRONG_BIT | LONG_BIT),
    SLOWNESS(10, LONG_BIT),
    LEAPING(11, STRONG_BIT | LONG_BIT),
    HARMING(12, STRONG_BIT),
    WATER_BREATHING(13, LONG_BIT),
    INVISIBILITY(14, LONG_BIT);

    final int number;
    final int variants;

    Brew(int number, int variants) {
      this.number = number;
      this.variants = variants;
    }

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  Potion(String name) {
    int variant = name.startsWith("strong_") ? STRONG_BIT : name.startsWith("long_") ? LONG_BIT : 0;
    Brew brew =
        KitFile.oneOf(
            "potion", name.replaceFirst("^(strong|long)_", ""), Brew.values(), Brew::label);
    if ((brew.variants & variant) != variant) {
      throw new IllegalArgumentException("Minecraft has " + brew.label() + ", but no " + name);
    }
    this.name = name;
    this.bits = brew.number | variant;
  }

  /** The damage value by which Minecraft 1.8 tells this potion from the others. */
  public short damageValue(boolean splash) {
    return (short) (bits | (splash ? SPLASH_BIT : DRINK_BIT));
  }
}
