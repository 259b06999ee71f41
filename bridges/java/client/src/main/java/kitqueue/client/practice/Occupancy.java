package kitqueue.client.practice;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import kitqueue.client.PlayerState;
import kitqueue.client.practice.Internals.Call;

/**
 * Tells what a player is doing in one practice plugin, so that nobody is matched while busy there.
 *
 * <p>This is kept apart from the {@link Adapter}s because it must also work in versions that
 * kitqueue cannot host on. So it looks up as little as it can: only the test for a fight is
 * required, and a state that it has never heard of counts as busy.
 */
public final class Occupancy {
  static final String PLAYER = "org.bukkit.entity.Player";

  private final List<Function<Object, PlayerState>> tests = new ArrayList<>();

  private Occupancy() {}

  /** If several of the plugin's states apply, this gives the one that is least free. */
  public PlayerState stateOf(Object player) {
    PlayerState state = PlayerState.AVAILABLE;
    for (Function<Object, PlayerState> test : tests) {
      PlayerState found = test.apply(player);
      state = found.compareTo(state) > 0 ? found : state;
    }
    return state;
  }

  /** Covers Realized's Duels and its fork, which alone has parties and a kit editor. */
  static Occupancy ofDuels(Object plugin, Internals in) {
    Class<?> main = plugin.getClass();
    return new Occupancy()
        .require(PlayerState.CLAIMED, ask(in, main, plugin, "getArenaManager", "isInMatch"))
        .ifPresent(PlayerState.CLAIMED, () -> ask(in, main, plugin, "getQueueManager", "isInQueue"))
        .ifPresent(PlayerState.CLAIMED, () -> ask(in, main, plugin, "getPartyManager", "isInParty"))
        .ifPresent(PlayerState.CLAIMED, () -> isInDuelsFfa(plugin, in))
        .ifPresent(
            PlayerState.SPECTATING,
            () -> ask(in, main, plugin, "getSpectateManager", "isSpectating"))
        .ifPresent(
            PlayerState.EDITING_KIT,
            () -> {
              Class<?> editor = in.type(DuelsAdapter.FORK + "core.kit.edit.KitEditManager");
              return ask(in, editor, null, "getInstance", "isEditing");
            });
  }

  /** The fork's free-for-all arenas are an extension, whose classes change on each reload. */
  private static Predicate<Object> isInDuelsFfa(Object plugin, Internals in) {
    Call<Object> extensions = in.method(plugin.getClass(), "getExtensionManager");
    Call<Object> named =
        in.method(
            in.returnType(plugin.getClass(), "getExtensionManager"), "getExtension", String.class);
    return player -> {
      Object ffa = named.on(extensions.on(plugin), "DuelsFFA");
      return ffa != null
          && ask(in, ffa.getClass(), ffa, "getPlayerManager", "isInFfa").test(player);
    };
  }

  static Occupancy ofStrikePractice(Object plugin, Internals in) {
    Class<?> main = in.type("ga.strikepractice.StrikePractice");
    return new Occupancy()
        .require(PlayerState.CLAIMED, ask(in, main, null, "getAPI", "isInFight"))
        .ifPresent(PlayerState.CLAIMED, () -> ask(in, main, null, "getAPI", "isInQueue"))
        .ifPresent(PlayerState.CLAIMED, () -> ask(in, main, null, "getAPI", "isInEvent"))
        .ifPresent(PlayerState.SPECTATING, () -> ask(in, main, null, "getAPI", "isSpectator"))
        .ifPresent(PlayerState.EDITING_KIT, () -> ask(in, main, null, "getAPI", "isEditingKit"));
  }

  static Occupancy ofNeptune(Object plugin, Internals in) {
    Call<Object> profileOf =
        in.method(in.type("dev.lrxh.neptune.API"), "getProfile", in.type(PLAYER));
    Call<Object> stateOf = in.method(in.type("dev.lrxh.neptune.profile.impl.Profile"), "getState");
    return new Occupancy()
        .byProfile(
            player -> profileOf.on(null, player),
            stateOf,
            "IN_LOBBY",
            "IN_KIT_EDITOR",
            "IN_SPECTATOR");
  }

  /** A player is OFFLINE to ZonePractice while in a world that it leaves alone. */
  static Occupancy ofZonePractice(Object plugin, Internals in) {
    String root = ZonePracticeAdapter.ROOT;
    Class<?> manager = in.type(root + "profile.ProfileManager");
    Object profiles = in.method(manager, "getInstance").on(null);
    Call<Object> profileOf = in.method(manager, "getProfile", in.type(PLAYER));
    Call<Object> stateOf = in.method(in.type(root + "profile.Profile"), "getStatus");
    return new Occupancy()
        .byProfile(
            player -> profileOf.on(profiles, player),
            stateOf,
            "LOBBY OFFLINE",
            "EDITOR CUSTOM_EDITOR",
            "SPECTATE")
        .ifPresent(
            PlayerState.CLAIMED,
            () -> {
              Object parties =
                  in.method(in.type(root + "party.PartyManager"), "getInstance").on(null);
              Call<Object> partyOf = in.method(parties.getClass(), "getParty", in.type(PLAYER));
              return player -> partyOf.on(parties, player) != null;
            });
  }

  static Occupancy ofEden(Object plugin, Internals in) {
    Class<?> profile = in.type("rip.diamond.practice.profile.PlayerProfile");
    Call<Object> profileOf = in.method(profile, "get", in.type(PLAYER));
    Call<Object> stateOf = in.method(profile, "getPlayerState");
    return new Occupancy()
        .byProfile(
            player -> profileOf.on(null, player),
            stateOf,
            "IN_LOBBY LOADING",
            "IN_EDIT",
            "IN_SPECTATING");
  }

  /** Builds the test {@code target.getter().question(player)}. A static getter has no target. */
  private static Predicate<Object> ask(
      Internals in, Class<?> owner, Object target, String getter, String question) {
    Call<Object> manager = in.method(owner, getter);
    Call<Boolean> answer =
        in.method(boolean.class, in.returnType(owner, getter), question, in.type(PLAYER));
    return player -> answer.on(manager.on(target), player);
  }

  private Occupancy require(PlayerState state, Predicate<Object> applies) {
    tests.add(player -> applies.test(player) ? state : PlayerState.AVAILABLE);
    return this;
  }

  private Occupancy ifPresent(PlayerState state, Supplier<Predicate<Object>> lookUp) {
    try {
      return require(state, lookUp.get());
    } catch (Internals.Missing notInThisVersion) {
      return this;
    }
  }

  /**
   * Reads the state from an enum in the player's profile. The last three arguments list its
   * constants, between spaces. A profile that has yet to load counts as free, since a claim would
   * cancel the match that the player has just come for.
   */
  private Occupancy byProfile(
      Function<Object, Object> profileOf,
      Call<Object> stateOf,
      String free,
      String editing,
      String spectating) {
    Map<String, PlayerState> states = new HashMap<>();
    Arrays.stream(free.split(" ")).forEach(name -> states.put(name, PlayerState.AVAILABLE));
    Arrays.stream(editing.split(" ")).forEach(name -> states.put(name, PlayerState.EDITING_KIT));
    Arrays.stream(spectating.split(" ")).forEach(name -> states.put(name, PlayerState.SPECTATING));
    tests.add(
        player -> {
          Object profile = profileOf.apply(player);
          Object state = profile == null ? null : stateOf.on(profile);
          return state == null
              ? PlayerState.AVAILABLE
              : states.getOrDefault(((Enum<?>) state).name(), PlayerState.CLAIMED);
        });
    return this;
  }
}
