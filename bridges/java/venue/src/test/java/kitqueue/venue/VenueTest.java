package kitqueue.venue;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VenueTest {
  private static final ArenaPlan RING =
      ArenaPlan.BLANK.withCorner(at(0)).withCorner(at(9)).withSpawns(List.of(at(1), at(8)));

  private final JsonFiles files = new JsonFiles(Logger.getAnonymousLogger());
  @TempDir Path folder;

  @AfterEach
  void waitForTheDisk() {
    files.close();
  }

  @Test
  void anOwnersArenaReplacesTheFieldButThePlatformOnlyByName() throws IOException {
    Venue venue = open();
    assertEquals(List.of(Blueprint.FIELD), venue.arenasFor("classic"));
    venue.setArena("ring", RING);
    assertEquals(List.of(RING), venue.arenasFor("classic"));
    assertEquals(List.of(Blueprint.PLATFORM), venue.arenasFor("sumo"));

    ArenaPlan forSumo = RING.withKits(Set.of("sumo"));
    venue.setArena("ring", forSumo);
    assertEquals(List.of(forSumo), venue.arenasFor("sumo"));
    assertEquals(List.of(Blueprint.FIELD), venue.arenasFor("classic"));
  }

  @Test
  void aSavedInventoryReplacesOnlyThatPartOfAKit() throws IOException {
    open().setLoadout("Combo", new Loadout(null, "mine", List.of()));
    open().setRules("builduhc", Set.of());
    Venue venue = open();
    assertEquals("mine", venue.kit("combo").orElseThrow().loadout.yaml);
    assertEquals(2, venue.kit("combo").orElseThrow().hitDelayTicks);
    assertFalse(venue.kit("builduhc").orElseThrow().has(Rule.BUILD));
    venue.forgetKit("builduhc");
    assertTrue(venue.kit("builduhc").orElseThrow().has(Rule.BUILD));
  }

  @Test
  void aNewServerIsALobbyUntilItsOwnerSaysOtherwise() throws IOException {
    open().setArena("ring", RING);
    assertTrue(open().isLobby());
    open().setLobby(null);
    assertFalse(open().isLobby());
  }

  @Test
  void anArenaServerOfTheFirstReleaseStaysAsItWas() throws IOException {
    Files.writeString(
        folder.resolve("venue.json"),
        """
        {"arenas": {"ring": {"kits": [],
           "corners": [{"world": "w", "x": 0, "y": 9, "z": 0}, {"world": "w", "x": 9, "y": 9, "z": 9}],
           "spawns": [{"world": "w", "x": 1, "y": 9, "z": 1}, {"world": "w", "x": 8, "y": 9, "z": 8}]}},
         "kits": {"sumo": {"loadout": {"yaml": "mine", "effects": []}, "rules": ["NO_DAMAGE"]}}}
        """);
    Venue venue = open();
    assertFalse(venue.isLobby());
    assertEquals("mine", venue.kit("sumo").orElseThrow().loadout.yaml);
    assertEquals(Set.of(Rule.NO_DAMAGE), venue.kit("sumo").orElseThrow().rules);
    assertEquals(List.of(venue.arenas().get("ring")), venue.arenasFor("sumo"));
  }

  private Venue open() throws IOException {
    return new Venue(
        folder.resolve("venue.json"),
        files,
        KitFile.load(folder.resolve("kits.yml"), ListingOutfitter::new),
        world -> true);
  }

  private static Spot at(int along) {
    return new Spot("world", along, 10, along, 0, 0);
  }
}
