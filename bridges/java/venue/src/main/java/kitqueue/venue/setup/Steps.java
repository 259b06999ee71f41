package kitqueue.venue.setup;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kitqueue.venue.Blueprint;
import kitqueue.venue.Venue;

/** Finds the step that was typed, and says what is still to be set up. */
public final class Steps {
  private final Venue venue;
  private final BooleanSupplier isConnected;
  private final Predicate<String> hosted;
  private final KitSteps kits;
  private final ArenaSteps arenas;
  private final List<Step> steps = new ArrayList<>();

  /** {@code hosted} is whether this server can hold a kit's matches, in whichever plugin. */
  public Steps(
      Venue venue,
      BooleanSupplier isConnected,
      Supplier<List<String>> daemonKits,
      Predicate<String> hosted) {
    this.venue = venue;
    this.isConnected = isConnected;
    this.hosted = hosted;
    this.kits = new KitSteps(venue, daemonKits);
    this.arenas = new ArenaSteps(venue, kits);
    steps.add(new Step("status", "show what is ready", (operator, args) -> status()));
    steps.add(new Step("lobby", "set the lobby spawn where you stand", this::lobby));
    steps.add(
        new Step("nolobby", "keep this server for fights only", (operator, args) -> noLobby()));
    steps.addAll(arenas.steps());
    steps.addAll(kits.steps());
  }

  /**
   * Returns what to tell the operator. For what is no step, that is the forms that come nearest.
   *
   * @throws Refusal if the step cannot be done
   */
  public String run(Operator operator, String... args) {
    List<String> typed = keys(args);
    Optional<Step> step = steps.stream().filter(each -> each.accepts(typed)).findAny();
    return step.isPresent() ? step.get().run(operator, typed) : help(typed);
  }

  /** The console stands nowhere and carries nothing, so it has only the steps that need neither. */
  public String runAtConsole(String... args) {
    return keys(args).equals(Collections.singletonList("nolobby"))
        ? noLobby()
        : status() + "\nApart from nolobby, the rest of /kqsetup is typed in the game.";
  }

  /** Returns the Tab completions of the last word. */
  public List<String> complete(String... args) {
    List<String> typed = keys(args);
    int last = typed.size() - 1;
    return steps.stream()
        .filter(step -> step.continues(typed.subList(0, last)))
        .flatMap(step -> options(step.wordAt(last)).stream())
        .filter(option -> option.startsWith(typed.get(last)))
        .distinct()
        .collect(Collectors.toList());
  }

  public String status() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Daemon: "
            + (isConnected.getAsBoolean() ? "connected." : "unreachable; the log says why."));
    lines.add(lobbyStatus());
    venue.arenas().forEach((name, plan) -> lines.add(arenas.describe(name, plan)));
    lines.add("Kits hosted here: " + kitNames(hosted));
    lines.add("Kits changed in the game, over kits.yml: " + kitNames(venue::isSaved));
    lines.add("Kits with a generated arena: " + kitNames(this::hasGeneratedArena));
    lines.add("Kits that lack an inventory: " + kitNames(hosted.negate()));
    return String.join("\n", lines);
  }

  private String lobbyStatus() {
    if (!venue.isLobby()) {
      return "Lobby spawn: none, so this server is for fights only. /kqsetup lobby sets one.";
    }
    return venue.lobby().isPresent()
        ? "Lobby spawn: set."
        : "Lobby spawn: the world's, and fighters return to where they stood.";
  }

  private boolean hasGeneratedArena(String kit) {
    return venue.canHost(kit) && venue.arenasFor(kit).get(0) instanceof Blueprint;
  }

  private String noLobby() {
    venue.setLobby(null);
    return lobbyStatus();
  }

  private Collection<String> options(String word) {
    switch (word) {
      case "":
        return Collections.emptyList();
      case "<arena>":
        return venue.arenas().keySet();
      case "<kit>":
      case "[kit...]":
        return kits.names();
      case "[rule...]":
        return KitSteps.RULES;
      default:
        return Collections.singletonList(word);
    }
  }

  private String help(List<String> typed) {
    boolean anyNear = steps.stream().anyMatch(step -> step.continues(typed));
    return steps.stream()
        .filter(step -> !anyNear || step.continues(typed))
        .map(step -> step.help)
        .collect(Collectors.joining("\n"));
  }

  private String lobby(Operator operator, List<String> args) {
    venue.setLobby(ArenaSteps.here(operator));
    return "The lobby spawn is here.";
  }

  private String kitNames(Predicate<String> which) {
    String names = kits.names().stream().filter(which).collect(Collectors.joining(", "));
    return (names.isEmpty() ? "none" : names) + ".";
  }

  private static List<String> keys(String[] args) {
    return Stream.of(args).map(Venue::key).collect(Collectors.toList());
  }
}
