package kitqueue.venue;

import java.util.List;
import java.util.Objects;

/** An inventory and potion effects. One of {@link #items} and {@link #yaml} is set. */
public final class Loadout {
  /** Base64 of Paper's own item format, which loses nothing. */
  public final String items;

  /** Bukkit's item format, for the servers that have no other. */
  public final String yaml;

  public final List<Effect> effects;

  public Loadout(String items, String yaml, List<Effect> effects) {
    this.items = items;
    this.yaml = yaml;
    this.effects = effects;
  }

  void check() {
    Objects.requireNonNull(items == null ? yaml : items, "a loadout has no items");
    Objects.requireNonNull(effects, "a loadout has no effects");
  }

  /** A potion effect that can be stored. */
  public static final class Effect {
    /** Its modern key, such as {@code minecraft:strength}. */
    public final String type;

    public final int ticks;
    public final int amplifier;
    public final boolean particles;

    public Effect(String type, int ticks, int amplifier, boolean particles) {
      this.type = type;
      this.ticks = ticks;
      this.amplifier = amplifier;
      this.particles = particles;
    }
  }
}
