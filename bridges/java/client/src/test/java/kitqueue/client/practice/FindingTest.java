package kitqueue.client.practice;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kitqueue.client.PlayerState;
import kitqueue.client.practice.Adapter.Refusal;
import kitqueue.client.practice.Internals.Missing;
import kitqueue.testing.Logs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Finding a plugin's code, versions, kits and arenas. */
class FindingTest {
  private final Internals in = new Internals(getClass().getClassLoader());

  @Test
  void whatIsFoundCanBeCalled() {
    Class<?> builder = in.type("java.lang.StringBuilder");
    Object made = in.constructor(builder, String.class).make("kit");
    assertEquals(3, in.<Integer>method(int.class, builder, "length").on(made));
    assertEquals("private", in.method(FindingTest.class, "hidden").on(null));
    assertEquals(Bout.Verdict.DRAWN, in.constant(Bout.Verdict.class, "DRAWN"));
    Executable outOfRange = () -> in.method(builder, "charAt", int.class).on(made, 9);
    assertThrown(IllegalStateException.class, "The plugin threw java.lang.StringIndex", outOfRange);
  }

  @Test
  void whatHasChangedIsNamedAtOnce() {
    Class<?> text = String.class;
    assertThrown(Missing.class, "class no.Such", () -> in.type("no.Such"));
    assertThrown(Missing.class, "String.charAt", () -> in.method(text, "charAt", long.class));
    assertThrown(Missing.class, "returns long", () -> in.method(long.class, text, "length"));
    assertThrown(Missing.class, "constructor of", () -> in.constructor(text, int.class));
    assertThrown(Missing.class, "String.NONE", () -> in.constant(text, "NONE"));
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"STRIKE_PRACTICE", "EDEN"})
  void aPluginWithOtherCodeIsRefusedEvenIfItsVersionIsVouchedFor(KnownPlugin known) {
    assertThrown(Refusal.class, "has no class", () -> known.adapt(this, in, "9", List.of("9")));
  }

  @ParameterizedTest
  @CsvSource({
    "Duels,me.realized.duels.DuelsPlugin,DUELS",
    "Duels,com.meteordevelopments.duels.DuelsPlugin,DUELS_FORK",
    "Duels,org.example.Duels,",
    "DuelsFFA,com.meteordevelopments.duels.ffa.Main,",
    "Eden,rip.diamond.practice.Eden,EDEN"
  })
  void aPluginIsKnownByItsNameAndItsPackage(String name, String main, KnownPlugin known) {
    assertEquals(known, KnownPlugin.find(name, main).orElse(null));
  }

  @ParameterizedTest
  @EnumSource
  void ifFightersCannotBeToldApartEveryoneIsBusyUntilTheOwnerSaysOtherwise(KnownPlugin known) {
    List<String> log = new ArrayList<>();
    Watch careful = Watch.of(known, this, in, "It 9", false, Logs.into(log));
    assertEquals(PlayerState.CLAIMED, careful.stateOf("Ann"));
    assertTrue(
        log.get(0).matches("SEVERE .*It 9 \\(it has no .*practice.try-versions.*"), log::toString);
    Watch vouchedFor = Watch.of(known, this, in, "It 9", true, Logs.into(log));
    assertEquals(PlayerState.AVAILABLE, vouchedFor.stateOf("Ann"));
  }

  @Test
  void aPlayerWhomThePluginFailsOnIsBusyAndThatIsLoggedOnce() {
    List<String> log = new ArrayList<>();
    Watch watch = new Watch("It", player -> PlayerState.valueOf((String) player), Logs.into(log));
    assertEquals(PlayerState.CLAIMED, watch.stateOf("broken"));
    assertEquals(PlayerState.CLAIMED, watch.stateOf("broken"));
    assertEquals(PlayerState.AVAILABLE, watch.stateOf("AVAILABLE"));
    assertEquals(1, log.size());
  }

  @ParameterizedTest
  @CsvSource({"3.5,true", "3.5.3,true", "3.5-SNAPSHOT,true", "3.50,false", "13.5,false", "4,false"})
  void aKnownVersionCoversItsPatches(String version, boolean known) {
    assertEquals(known, KnownPlugin.DUELS.knows(version));
  }

  @ParameterizedTest
  @CsvSource({
    "nodebuff,No Debuff",
    "build_uhc,Build-UHC",
    "sumo,sumo",
    "pot,No Debuff",
    "kit,Кулак",
    "gapple,",
    "boxing,"
  })
  void aKitIsFoundHoweverItIsSpelt(String ours, String theirs) {
    KitNames names = new KitNames(List.of(" Pot=nodebuff ", "kit = кулак", "boxing ="));
    List<String> offered =
        List.of("Sumo", "sumo", "No Debuff", "Build-UHC", "Меч", "Кулак", "Boxing");
    assertEquals(theirs, names.find(ours, offered).orElse(null));
  }

  @Test
  void aRenamingThatCannotBeReadIsRefused() {
    for (Object pair : List.of("pot", "= Pot", Map.of("pot", "NoDebuff"), 7)) {
      assertThrown(IllegalArgumentException.class, "needs", () -> new KitNames(List.of(pair)));
    }
    List<String> twice = List.of("pot = a", "POT = b");
    assertThrown(IllegalArgumentException.class, "POT twice", () -> new KitNames(twice));
  }

  @Test
  void holdsKeepApartAndMoveWhenThePluginTakesTheirArena() {
    Set<Object> held = new HashSet<>();
    List<String> free = new ArrayList<>(List.of("ring"));
    Hold first = new Hold(held, () -> free);
    Hold second = new Hold(held, () -> free);
    assertTrue(first.renew());
    assertFalse(second.renew());
    free.set(0, "pit");
    assertTrue(first.renew());
    assertEquals("pit", first.release());
    assertTrue(second.renew());
    assertEquals(Set.of("pit"), held);
  }

  private static String hidden() {
    return "private";
  }

  private static void assertThrown(Class<? extends Throwable> type, String text, Executable step) {
    String message = assertThrows(type, step).getMessage();
    assertTrue(message.contains(text), message);
  }
}
