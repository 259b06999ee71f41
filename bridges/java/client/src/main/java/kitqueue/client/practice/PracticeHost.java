package kitqueue.client.practice;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import kitqueue.client.Fight;
import kitqueue.client.Match;
import kitqueue.client.UnfitException;
import kitqueue.client.practice.Adapter.Refusal;

/** Offers a practice plugin's kits to the daemon, and gives the plugin their matches. */
public final class PracticeHost {
  final String name;
  final Fighters players;
  final Logger log;

  /** The fights that have an arena and are not yet closed. A booking may complete on any thread. */
  final Set<PracticeFight> fights = ConcurrentHashMap.newKeySet();

  private final Adapter adapter;
  private final KitNames kitNames;
  private final Map<String, String> offered = new HashMap<>();
  private boolean hasFailed;

  public PracticeHost(String name, Adapter adapter, KitNames kits, Fighters players, Logger log) {
    this.name = name;
    this.adapter = adapter;
    this.kitNames = kits;
    this.players = players;
    this.log = log;
  }

  public boolean hosts(String kit) {
    String theirs = find(kit).orElse(null);
    if (!Objects.equals(offered.put(kit, theirs), theirs)) {
      log.info(
          theirs == null
              ? name + " no longer hosts " + kit
              : name + " hosts " + kit + ", with its kit " + theirs);
    }
    return theirs != null;
  }

  public CompletionStage<Fight> host(Match match) {
    return CompletableFuture.completedFuture(match)
        .thenCompose(this::book)
        .thenApply(
            bout -> {
              if (bout == null) {
                throw new Refusal(name + " has no free arena for " + match.kit());
              }
              PracticeFight fight = new PracticeFight(this, match, bout);
              fights.add(fight);
              return fight;
            });
  }

  /** Call it before either plugin is disabled, so that a match that is already won counts. */
  public void settle() {
    new ArrayList<>(fights).forEach(PracticeFight::settle);
  }

  CompletableFuture<Bout> book(Match match) {
    if (match.sides().size() != 2) {
      throw new UnfitException(name + " can host only matches of two sides.");
    }
    String kit = find(match.kit()).orElseThrow(() -> new Refusal(name + " has lost that kit"));
    return adapter.book(kit, hasTeams(match));
  }

  static boolean hasTeams(Match match) {
    return match.sides().stream().anyMatch(side -> side.size() > 1);
  }

  /** This is asked every few seconds, so only the first failure is logged. */
  private Optional<String> find(String kit) {
    try {
      return kitNames.find(kit, adapter.kits());
    } catch (RuntimeException e) {
      if (!hasFailed) {
        hasFailed = true;
        Throwable trace = e instanceof Refusal ? null : e;
        log.log(Level.WARNING, name + " cannot host matches: " + e.getMessage(), trace);
      }
      return Optional.empty();
    }
  }
}
