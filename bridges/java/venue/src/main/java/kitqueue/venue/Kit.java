package kitqueue.venue;

import java.util.Objects;
import java.util.Set;

/** What fighters are given, and the rules that they fight by. */
public final class Kit {
  public final Loadout loadout;
  public final Set<Rule> rules;

  public Kit(Loadout loadout, Set<Rule> rules) {
    this.loadout = loadout;
    this.rules = rules;
  }

  public boolean has(Rule rule) {
    return rules.contains(rule);
  }

  void check() {
    Objects.requireNonNull(loadout, "a kit has no loadout").check();
    Objects.requireNonNull(rules, "a kit has no rules")
        .forEach(rule -> Objects.requireNonNull(rule, "a kit has an unknown rule"));
  }
}
