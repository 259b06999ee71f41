package kitqueue.paper;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import kitqueue.client.Fight;
import kitqueue.client.Match;
import kitqueue.paper.adapters.PracticePlugins;
import kitqueue.paper.api.FightProvider;
import kitqueue.paper.arena.ArenaPool;
import kitqueue.venue.Venue;
import org.bukkit.plugin.Plugin;

/** Decides who runs a match: the first plugin that offers its kit, or else the built-in arenas. */
final class Hosts {
  private final Venue venue;
  private final ArenaPool pool;
  private final Map<Plugin, FightProvider> providers = new LinkedHashMap<>();

  /** The plugin that runs each match. The keys are weak, as a match may never start or end. */
  private final Map<Match, Plugin> provided = new WeakHashMap<>();

  Hosts(Venue venue, ArenaPool pool) {
    this.venue = venue;
    this.pool = pool;
  }

  boolean canHost(String kit) {
    return providerOf(kit).isPresent() || venue.canHost(kit) && !PracticePlugins.stopOtherFights();
  }

  CompletionStage<Fight> host(Match match) {
    Plugin owner = providerOf(match.kit()).orElse(null);
    if (owner == null) {
      return pool.host(match);
    }
    provided.put(match, owner);
    return providers.get(owner).host(match);
  }

  void add(Plugin owner, FightProvider provider) {
    providers.put(owner, Objects.requireNonNull(provider));
  }

  /** Interrupts the plugin's matches while it can still release their players. */
  void forget(Plugin owner) {
    providers.remove(owner);
    provided.keySet().stream()
        .filter(match -> provided.get(match) == owner)
        .collect(Collectors.toList())
        .forEach(Match::interrupt);
  }

  private Optional<Plugin> providerOf(String kit) {
    return providers.keySet().stream().filter(owner -> providers.get(owner).hosts(kit)).findFirst();
  }
}
