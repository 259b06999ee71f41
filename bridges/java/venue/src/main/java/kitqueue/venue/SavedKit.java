package kitqueue.venue;

import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The parts of a kit that were set with /kqsetup. Each replaces that part in kits.yml. */
final class SavedKit {
  private static final Kit UNLISTED =
      new Kit(null, Collections.emptySet(), Blueprint.FIELD, 0, Kit.USUAL_HIT_DELAY_TICKS);

  /** Null until an inventory is saved. */
  Loadout loadout;

  /** Null until rules are set. */
  Set<Rule> rules;

  /** {@code listed} is null if kits.yml lacks the kit. Empty if neither has an inventory. */
  Optional<Kit> over(Kit listed) {
    Kit base = listed == null ? UNLISTED : listed;
    return Optional.ofNullable(loadout == null ? base.loadout : loadout)
        .map(
            items ->
                new Kit(
                    items,
                    rules == null ? base.rules : rules,
                    base.blueprint,
                    base.pearlCooldownSeconds,
                    base.hitDelayTicks));
  }

  void check() {
    if (loadout != null) {
      loadout.check();
    }
    if (rules != null) {
      rules.forEach(rule -> Objects.requireNonNull(rule, "a kit has an unknown rule"));
    }
  }
}
