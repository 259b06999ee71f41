package kitqueue.client.practice;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import kitqueue.client.PlayerState;
import kitqueue.client.UnfitException;
import kitqueue.client.practice.Internals.Call;
import kitqueue.client.practice.Internals.Maker;

/**
 * Hosts matches in Realized's Duels, or in its maintained fork, which has the same calls in other
 * packages. A bout is a duel that came from no queue, so that Duels can be told not to rate it.
 */
final class DuelsAdapter implements Adapter {
  static final String ORIGINAL = "me.realized.duels.";
  static final String FORK = "com.meteordevelopments.duels.";

  private final Object plugin;
  private final Occupancy occupancy;
  private final Consumer<Object> endCooldown;
  private final Set<Object> held = new HashSet<>();

  private final Object arenas, kits, duels, belongings, config, otherReason;
  private final Call<List<?>> allArenas, allKits;
  private final Call<Collection<?>> alive;
  private final Call<String> kitName;
  private final Call<Boolean> isRated, ratesQueuesOnly;
  private final Call<Boolean> isSelectable, isDisabled, isBound, isBoundless, isArenaSpecific;
  private final Call<Boolean> isDead;
  private final Call<Object> kitNamed, savedFor, setKit, setArena, matchIn;
  private final Call<Object> startMatch, handleTie, endMatch;
  private final Maker newSettings;

  static Adapter original(Object plugin, Internals in) {
    return new DuelsAdapter(plugin, in, ORIGINAL, ORIGINAL, "arena.MatchImpl", player -> {});
  }

  /** The fork's cooldown between duels would stop a match's second round, so it is ended. */
  static Adapter fork(Object plugin, Internals in) {
    Object users = in.method(in.type(FORK + "DuelsPlugin"), "getUserManager").on(plugin);
    Call<Object> userOf = in.method(users.getClass(), "get", in.type(Occupancy.PLAYER));
    Call<Object> setCooldown =
        in.method(in.type(FORK + "data.UserData"), "setDuelCooldownUntil", long.class);
    Consumer<Object> endCooldown =
        player ->
            Optional.ofNullable(userOf.on(users, player))
                .ifPresent(user -> setCooldown.on(user, 0L));
    return new DuelsAdapter(plugin, in, FORK, FORK + "core.", "match.DuelMatch", endCooldown);
  }

  /** Arenas, kits, queues and the {@code matchClass} are under the package {@code core}. */
  private DuelsAdapter(
      Object plugin,
      Internals in,
      String root,
      String core,
      String matchClass,
      Consumer<Object> endCooldown) {
    this.plugin = plugin;
    this.endCooldown = endCooldown;
    Class<?> player = in.type(Occupancy.PLAYER);
    Class<?> main = in.type(root + "DuelsPlugin");
    occupancy = Occupancy.ofDuels(plugin, in);
    arenas = in.method(main, "getArenaManager").on(plugin);
    kits = in.method(main, "getKitManager").on(plugin);
    duels = in.method(main, "getDuelManager").on(plugin);
    belongings = in.method(main, "getPlayerManager").on(plugin);
    config = in.method(main, "getConfiguration").on(plugin);

    isRated = in.method(boolean.class, config.getClass(), "isRatingEnabled");
    ratesQueuesOnly = in.method(boolean.class, config.getClass(), "isRatingQueueOnly");
    savedFor = in.method(belongings.getClass(), "get", player);
    isDead = in.method(boolean.class, player, "isDead");

    Class<?> kit = in.type(core + "kit.KitImpl");
    allKits = in.method(List.class, kits.getClass(), "getKits");
    kitNamed = in.method(kits.getClass(), "get", String.class);
    kitName = in.method(String.class, kit, "getName");
    isArenaSpecific = in.method(boolean.class, kit, "isArenaSpecific");

    Class<?> arena = in.type(core + "arena.ArenaImpl");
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
    Class<?> match = in.type(core + matchClass);
    Class<?> queue = in.type(core + "queue.Queue");
    newSettings = in.constructor(settings, main);
    setKit = in.method(settings, "setKit", kit);
    setArena = in.method(settings, "setArena", arena);
    startMatch =
        in.method(duels.getClass(), "startMatch", player, player, settings, Map.class, queue);
    handleTie = in.method(duels.getClass(), "handleTie", player, arena, match, boolean.class);
    alive = in.method(Collection.class, match, "getPlayers");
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
          && occupancy.stateOf(player) == PlayerState.AVAILABLE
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
      endCooldown.accept(first);
      endCooldown.accept(second);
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
      return matchIn.on(arena) != match;
    }

    /**
     * Duels lets a player leave only by dying, so the duel is ended as its time limit would end it.
     */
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
