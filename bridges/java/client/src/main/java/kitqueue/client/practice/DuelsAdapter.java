package kitqueue.client.practice;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import kitqueue.client.PlayerState;
import kitqueue.client.UnfitException;
import kitqueue.client.practice.Internals.Call;
import kitqueue.client.practice.Internals.Maker;

/** Duels, by Realized. A bout is a duel that came from no queue, which Duels does not rate. */
final class DuelsAdapter implements Adapter {
  private final Object plugin;
  private final Set<Object> held = new HashSet<>();

  private final Object arenas, kits, duels, queues, spectators, belongings, config, otherReason;
  private final Call<List<?>> allArenas, allKits;
  private final Call<Collection<?>> alive;
  private final Call<String> kitName;
  private final Call<Boolean> isInMatch, isInQueue, isSpectating, isRated, ratesQueuesOnly;
  private final Call<Boolean> isSelectable, isDisabled, isBound, isBoundless, isArenaSpecific;
  private final Call<Boolean> isFinished, isDead;
  private final Call<Object> kitNamed, savedFor, setKit, setArena, matchIn;
  private final Call<Object> startMatch, handleTie, endMatch;
  private final Maker newSettings;

  DuelsAdapter(Object plugin, Internals in) {
    this.plugin = plugin;
    String root = "me.realized.duels.";
    Class<?> player = in.type("org.bukkit.entity.Player");
    Class<?> main = in.type(root + "DuelsPlugin");
    arenas = in.method(main, "getArenaManager").on(plugin);
    kits = in.method(main, "getKitManager").on(plugin);
    duels = in.method(main, "getDuelManager").on(plugin);
    queues = in.method(main, "getQueueManager").on(plugin);
    spectators = in.method(main, "getSpectateManager").on(plugin);
    belongings = in.method(main, "getPlayerManager").on(plugin);
    config = in.method(main, "getConfiguration").on(plugin);

    isRated = in.method(boolean.class, config.getClass(), "isRatingEnabled");
    ratesQueuesOnly = in.method(boolean.class, config.getClass(), "isRatingQueueOnly");
    isInMatch = in.method(boolean.class, arenas.getClass(), "isInMatch", player);
    isInQueue = in.method(boolean.class, queues.getClass(), "isInQueue", player);
    isSpectating = in.method(boolean.class, spectators.getClass(), "isSpectating", player);
    savedFor = in.method(belongings.getClass(), "get", player);
    isDead = in.method(boolean.class, player, "isDead");

    Class<?> kit = in.type(root + "kit.KitImpl");
    allKits = in.method(List.class, kits.getClass(), "getKits");
    kitNamed = in.method(kits.getClass(), "get", String.class);
    kitName = in.method(String.class, kit, "getName");
    isArenaSpecific = in.method(boolean.class, kit, "isArenaSpecific");

    Class<?> arena = in.type(root + "arena.ArenaImpl");
    Class<?> reason = in.type(root + "api.event.match.MatchEndEvent$Reason");
    allArenas = in.method(List.class, arenas.getClass(), "getArenas");
    isSelectable = in.method(boolean.class, arenas.getClass(), "isSelectable", kit, arena);
    isDisabled = in.method(boolean.class, arena, "isDisabled");
    isBound = in.method(boolean.class, arena, "isBound", kit);
    isBoundless = in.method(boolean.class, arena, "isBoundless");
    matchIn = in.method(arena, "getMatch");
    endMatch = in.method(arena, "endMatch", UUID.class, UUID.class, reason);
    otherReason = in.constant(reason, "OTHER");

    Class<?> settings = in.type(root + "setting.Settings");
    Class<?> match = in.type(root + "arena.MatchImpl");
    Class<?> queue = in.type(root + "queue.Queue");
    newSettings = in.constructor(settings, main);
    setKit = in.method(settings, "setKit", kit);
    setArena = in.method(settings, "setArena", arena);
    startMatch =
        in.method(duels.getClass(), "startMatch", player, player, settings, Map.class, queue);
    handleTie = in.method(duels.getClass(), "handleTie", player, arena, match, boolean.class);
    alive = in.method(Collection.class, match, "getPlayers");
    isFinished = in.method(boolean.class, match, "isFinished");
  }

  @Override
  public List<String> kits() {
    if (isRated.on(config) && !ratesQueuesOnly.on(config)) {
      throw new Refusal(
          "it would rate them too. Set rating.queue-matches-only: true in its config");
    }
    return allKits.on(kits).stream()
        .filter(kit -> allArenas.on(arenas).stream().anyMatch(arena -> suits(arena, kit)))
        .map(kitName::on)
        .collect(Collectors.toList());
  }

  @Override
  public PlayerState stateOf(Object player) {
    if (isInMatch.on(arenas, player) || isInQueue.on(queues, player)) {
      return PlayerState.CLAIMED;
    }
    return isSpectating.on(spectators, player) ? PlayerState.SPECTATING : PlayerState.AVAILABLE;
  }

  @Override
  public CompletableFuture<Bout> book(String kit, boolean teams) {
    if (teams) {
      throw new UnfitException("Duels cannot host team matches.");
    }
    Duel duel = new Duel(kit);
    return CompletableFuture.completedFuture(duel.hold.renew() ? duel : null);
  }

  private boolean suits(Object arena, Object kit) {
    return !isDisabled.on(arena)
        && (isBoundless.on(arena) ? !isArenaSpecific.on(kit) : isBound.on(arena, kit));
  }

  private final class Duel implements Bout {
    private final String kitName;
    private final Hold hold = new Hold(held, this::freeArenas);
    private Object kit, arena, match, first, second;

    Duel(String kitName) {
      this.kitName = kitName;
    }

    @Override
    public boolean hasRounds() {
      return false;
    }

    /** A duel that began before Duels gave a player's things back would lose them. */
    @Override
    public boolean isReadyFor(Object player) {
      return hold.renew()
          && stateOf(player) == PlayerState.AVAILABLE
          && !isDead.on(player)
          && savedFor.on(belongings, player) == null;
    }

    @Override
    public boolean begin(List<List<Object>> sides, int roundsToWin) {
      first = sides.get(0).get(0);
      second = sides.get(1).get(0);
      arena = hold.release();
      Object settings = newSettings.make(plugin);
      setKit.on(settings, kit);
      setArena.on(settings, arena);
      startMatch.on(duels, first, second, settings, null, null);
      match = matchIn.on(arena);
      return match != null;
    }

    @Override
    public Verdict verdict() {
      Collection<?> standing = alive.on(match);
      if (standing.size() == 2) {
        return Verdict.UNDECIDED;
      }
      return standing.isEmpty() && wasReloaded()
          ? Verdict.CANCELLED
          : Verdict.ofLosers(!standing.contains(first), !standing.contains(second));
    }

    @Override
    public boolean isOver() {
      return isFinished.on(match);
    }

    /** Duels knows no way out but death, so it is ended as its time limit would end it. */
    @Override
    public void remove(Object player) {
      handleTie.on(duels, first, arena, match, true);
      handleTie.on(duels, second, arena, match, true);
      endMatch.on(arena, null, null, otherReason);
    }

    @Override
    public void unbook() {
      hold.release();
    }

    /** The kit is looked up each time, since {@code /duels reload} makes kits and arenas anew. */
    private List<?> freeArenas() {
      kit = kitNamed.on(kits, kitName);
      return allArenas.on(arenas).stream()
          .filter(each -> kit != null && isSelectable.on(arenas, kit, each))
          .collect(Collectors.toList());
    }

    private boolean wasReloaded() {
      return allArenas.on(arenas).stream().noneMatch(each -> each == arena);
    }
  }
}
