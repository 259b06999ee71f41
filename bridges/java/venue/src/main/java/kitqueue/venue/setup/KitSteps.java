package kitqueue.venue.setup;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kitqueue.venue.Rule;
import kitqueue.venue.Venue;

/** Editing kits. The owner's own things are kept meanwhile, as a fighter's are. */
final class KitSteps {
  static final List<String> RULES =
      Stream.of(Rule.values()).map(Rule::label).collect(Collectors.toList());

  private final Venue venue;
  private final Supplier<List<String>> daemonKits;

  KitSteps(Venue venue, Supplier<List<String>> daemonKits) {
    this.venue = venue;
    this.daemonKits = daemonKits;
  }

  List<Step> steps() {
    return Arrays.asList(
        new Step("kit edit <kit>", "swap your inventory for the kit's", this::edit),
        new Step("kit save", "save your inventory and effects as that kit", this::save),
        new Step("kit cancel", "stop editing without saving", this::cancel),
        new Step(
            "kit rules <kit> [rule...]",
            "set all its rules: " + String.join(", ", RULES),
            this::rules),
        new Step("kit delete <kit>", "forget what was set for it in the game", this::delete));
  }

  List<String> names() {
    return daemonKits.get().stream().map(Venue::key).collect(Collectors.toList());
  }

  String known(String name) {
    if (names().isEmpty()) {
      throw new Refusal("The daemon has not named its kits yet. See /kqsetup status.");
    }
    if (!names().contains(name)) {
      throw new Refusal(
          "The daemon has no kit " + name + ". It has " + String.join(", ", names()) + ".");
    }
    return name;
  }

  private String edit(Operator operator, List<String> args) {
    String name = known(args.get(0));
    if (operator.isInMatch()) {
      throw new Refusal("Finish your match first.");
    }
    if (operator.editedKit().isPresent()) {
      throw new Refusal("First /kqsetup kit save, or /kqsetup kit cancel.");
    }
    operator.beginEditing(name, venue.kit(name).map(kit -> kit.loadout));
    return "Arrange the items, armour and effects of " + name + ", then /kqsetup kit save.";
  }

  private String save(Operator operator, List<String> args) {
    String name = edited(operator);
    venue.setLoadout(name, operator.loadout());
    operator.stopEditing();
    return "Kit " + name + " is saved.";
  }

  private String cancel(Operator operator, List<String> args) {
    String name = edited(operator);
    operator.stopEditing();
    return "Kit " + name + " is unchanged.";
  }

  private String rules(Operator operator, List<String> args) {
    if (!venue.canHost(args.get(0))) {
      throw new Refusal("Save it first: /kqsetup kit edit " + args.get(0));
    }
    List<String> labels = args.subList(1, args.size());
    if (!RULES.containsAll(labels)) {
      throw new Refusal("The rules are " + String.join(", ", RULES) + ".");
    }
    Set<Rule> rules =
        Stream.of(Rule.values())
            .filter(rule -> labels.contains(rule.label()))
            .collect(Collectors.toSet());
    venue.setRules(args.get(0), rules);
    return "Rules of "
        + args.get(0)
        + ": "
        + (labels.isEmpty() ? "none" : String.join(", ", labels))
        + ".";
  }

  private String delete(Operator operator, List<String> args) {
    String name = args.get(0);
    if (!venue.isSaved(name)) {
      throw new Refusal("Nothing was set for " + name + " in the game. See kits.yml.");
    }
    venue.forgetKit(name);
    return "Kit "
        + name
        + (venue.canHost(name) ? " is as kits.yml has it again." : " is deleted from this server.");
  }

  private static String edited(Operator operator) {
    return operator
        .editedKit()
        .orElseThrow(
            () -> new Refusal("You are not editing a kit. Begin with /kqsetup kit edit <kit>."));
  }
}
