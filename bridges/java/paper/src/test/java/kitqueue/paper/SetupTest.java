package kitqueue.paper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import kitqueue.paper.arena.ScratchWorld;
import org.bukkit.Material;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetupTest extends OnMockServer {
  @ParameterizedTest
  @CsvSource({
    "kit edit sumoo, The daemon has no kit sumoo",
    "kit save, You are not editing",
    "kit rules sumo fly, The rules are build",
    "arena spawn nowhere, There is no such arena",
    "arena corner new, needs two opposite corners",
    "arena spawn ring, has a spawn outside its corners",
    "arena clearspawns ring, needs at least two spawns",
    "arena kits RING sumo, for sumo",
    "arena corner ring, is over 256 blocks across",
    "arena, /kqsetup arena corner <arena>",
  })
  void eachReplySaysWhatIsWrongOrWhatIsNext(String line, String expected) {
    String reply = setUpAt(500, 10, 0, line);
    assertTrue(reply.contains(expected), reply);
  }

  @Test
  void everyWordCompletes() {
    assertEquals(List.of("arena"), server.getCommandTabComplete(ann, "kqsetup a"));
    assertEquals(List.of("ring"), server.getCommandTabComplete(ann, "kqsetup arena spawn "));
    assertEquals(
        List.of("boxing"), server.getCommandTabComplete(ann, "kqsetup kit rules sumo build bo"));
  }

  @Test
  void anEditorWhoLogsOutKeepsTheirOwnThings() {
    setUp("kit edit sumo");
    assertTrue(ann.getInventory().contains(Material.STICK));
    assertFalse(ann.getInventory().contains(Material.IRON_SWORD));
    ann.disconnect();
    assertHasOwnThings(ann);
  }

  @ParameterizedTest
  @CsvSource({
    "max-matchs: 5, max-matchs is not one of",
    "max-matches: many, max-matches needs a value such as 50",
    "time-limit-minutes: 0, time-limit-minutes cannot be under 1",
    "manage-lobby: [, config.yml: while parsing",
  })
  void aBadSettingStopsThePluginAndIsNamed(String line, String expected) throws IOException {
    configure(line);
    assertRefusesToStart(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "items: [diamond_swrod], this server has no item \"diamond_swrod\"",
    "items: [bow powr=1], this server has no enchantment \"powr\"",
    "effects: [very fast=1], this server has no effect \"very fast\"",
    "items: [37 bow], the items up to here fill 37 slots of 36",
  })
  void aKitThatThisServerCannotMakeIsNamed(String line, String expected) throws IOException {
    Files.writeString(dataFile("kits.yml"), "sumo:\n  " + line);
    assertRefusesToStart("kits.yml: line 2: " + expected);
  }

  @Test
  void aDamagedVenueIsLeftForTheOwnerToMend() throws IOException {
    server.getPluginManager().disablePlugin(plugin);
    Files.writeString(dataFile("venue.json"), "{\"arenas\": {");
    assertRefusesToStart("venue.json is damaged");
    assertEquals("{\"arenas\": {", Files.readString(dataFile("venue.json")));
  }

  @Test
  void onlyAWorldThatThePluginMadeIsEmptied() throws IOException {
    Path scratch = folder.resolve(ScratchWorld.NAME);
    Path level = Files.writeString(scratch.resolve("level.dat"), "a copy");
    server.getPluginManager().disablePlugin(plugin);
    enable();
    assertFalse(Files.exists(level));

    Files.delete(scratch.resolve("deleted-at-every-start.txt"));
    Files.writeString(level, "somebody's work");
    assertRefusesToStart("was not made by kitqueue");
    assertTrue(Files.exists(level));
  }

  @Test
  void aWorldThatLiesElsewhereIsEmptiedToo() throws IOException {
    server.worlds = folder.resolve("world/dimensions/minecraft");
    Path scratch = Files.createDirectories(server.worlds.resolve(ScratchWorld.NAME));
    FileTime yesterday = FileTime.from(Instant.now().minus(Duration.ofDays(1)));
    Path region = Files.setLastModifiedTime(Files.createFile(scratch.resolve("r.mca")), yesterday);
    server.getPluginManager().disablePlugin(plugin);
    enable();
    assertFalse(Files.exists(region));

    Files.delete(scratch.resolve("deleted-at-every-start.txt"));
    Files.delete(folder.resolve(ScratchWorld.NAME + "/deleted-at-every-start.txt"));
    Files.delete(folder.resolve(ScratchWorld.NAME));
    Files.setLastModifiedTime(Files.createFile(region), yesterday);
    assertRefusesToStart("was not made by kitqueue");
    assertTrue(Files.exists(region));
  }

  private void assertRefusesToStart(String expected) {
    server.getPluginManager().disablePlugin(plugin);
    server.getPluginManager().enablePlugin(plugin);
    assertFalse(plugin.isEnabled());
    assertTrue(
        log.removeIf(line -> line.startsWith("SEVERE") && line.contains(expected)), log::toString);
  }
}
