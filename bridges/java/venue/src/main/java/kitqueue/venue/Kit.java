package kitqueue.venue;

import java.util.Set;

/** What fighters are given, and the rules that they fight by. */
public final class Kit {
  /** How long Minecraft makes a player immune after a hit. */
  public static final int USUAL_HIT_DELAY_TICKS = 10;

  public final Loadout loadout;
  public final Set<Rule> rules;

  /** Where it is played while the owner has no arena for it. */
  public final Blueprint blueprint;

  public final int pearlCooldownSeconds;
  public final int hitDelayTicks;

  Kit(
      Loadout loadout,
      Set<Rule> rules,
      Blueprint blueprint,
      int pearlCooldownSeconds,
      int hitDelayTicks) {
    this.loadout = loadout;
    this.rules = rules;
    this.blueprint = blueprint;
    this.pearlCooldownSeconds = pearlCooldownSeconds;
    this.hitDelayTicks = hitDelayTicks;
  }

  public boolean has(Rule rule) {
    return rules.contains(rule);
  }
}
