package kitqueue.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import kitqueue.testing.Logs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Unpacking, with a jar of a few small files. */
class InstallationTest {
  private final List<String> log = new ArrayList<>();
  private Path jar;
  private Path folder;

  @BeforeEach
  void packFirstRelease(@TempDir Path home) throws IOException {
    jar = home.resolve("kitqueue.jar");
    folder = home.resolve("my plugins/kitqueue");
    pack("one", "lib/old.pyc");
  }

  @Test
  void aSecondStartUnpacksNothing() throws Exception {
    installation().prepare();
    assertEquals("code of one", read("runtime/lib/old.pyc"));
    assertEquals("kits of one", read("daemon/config.yml"));
    log.clear();
    installation().prepare();
    assertEquals(List.of(), log);
  }

  @Test
  void anUpgradeReplacesTheRuntimeAndKeepsTheOwnersFiles() throws Exception {
    installation().prepare();
    Files.writeString(folder.resolve("daemon/config.yml"), "edited");
    Files.writeString(folder.resolve("daemon/ratings.db"), "ratings");
    pack("two", "lib/new.pyc");
    installation().prepare();
    assertEquals("code of two", read("runtime/lib/new.pyc"));
    assertFalse(Files.exists(folder.resolve("runtime/lib/old.pyc")));
    assertEquals("edited", read("daemon/config.yml"));
    assertEquals("ratings", read("daemon/ratings.db"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"missing", "code", "code of ONE"})
  void anUnfinishedOrDamagedRuntimeIsUnpackedAgainWithOneMessage(String left) throws Exception {
    installation().prepare();
    Path file = Files.writeString(folder.resolve("runtime/lib/old.pyc"), left);
    if (left.equals("missing")) {
      Files.delete(file);
    }
    log.clear();
    installation().prepare();
    assertEquals("code of one", read("runtime/lib/old.pyc"));
    assertEquals(1, log.size());
    assertTrue(log.get(0).contains("unfinished or damaged"), log::toString);
  }

  @ParameterizedTest
  @CsvSource({
    "Linux, aarch64, Replace it with kitqueue-linux-arm64.jar",
    "Windows Server 2022, amd64, Replace it with kitqueue-windows-amd64.jar",
    "Mac OS X, x86_64, runs on mac-amd64. No jar is built for that",
  })
  void anotherPlatformIsToldWhatToUse(String system, String processor, String fix) {
    Installation installation = installation();
    installation.platform = Bundle.platformOf(system, processor);
    assertRefused(installation, fix);
  }

  @Test
  void aFullDiskIsLeftAlone() {
    Installation installation = installation();
    installation.freeBytes = disk -> 3_000_000;
    assertRefused(installation, "has 3 MB free. Make room");
  }

  @Test
  void aDamagedJarLeavesNoHalfOfARuntime() throws IOException {
    String bytes = Files.readString(jar, ISO_8859_1);
    Files.writeString(jar, bytes.replace("code of one", "code of 0ne"), ISO_8859_1);
    assertRefused(installation(), "Upload it again");
  }

  @Test
  void aProgramThatTheSystemCannotRunIsExplained() throws Exception {
    Installation installation = installation();
    installation.prepare();
    Files.delete(folder.resolve("runtime/python")); // Alpine fails just so, for want of a loader.
    Exception refusal = assertThrows(LaunchException.class, () -> installation.execute(List.of()));
    assertTrue(refusal.getMessage().contains("glibc"), refusal::getMessage);
  }

  private void assertRefused(Installation installation, String fix) {
    String message = assertThrows(LaunchException.class, installation::prepare).getMessage();
    assertTrue(message.contains(fix), message);
    assertFalse(Files.exists(folder.resolve("runtime")));
    assertFalse(Files.exists(folder.resolve("daemon")));
  }

  private Installation installation() {
    Installation installation = new Installation(jar, folder, Logs.into(log));
    installation.platform = "linux-amd64";
    return installation;
  }

  private String read(String name) throws IOException {
    return Files.readString(folder.resolve(name));
  }

  private void pack(String build, String module) throws IOException {
    Map<String, String> files =
        Map.ofEntries(
            Map.entry("bundle.properties", "platform=linux-amd64\npython=python\nbuild=" + build),
            Map.entry("config.yml", "kits of " + build),
            Map.entry("runtime/python", "a program"),
            Map.entry("runtime/" + module, "code of " + build));
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (Map.Entry<String, String> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry("kitqueue-bundle/" + file.getKey()));
        zip.write(file.getValue().getBytes(UTF_8));
      }
    }
  }
}
