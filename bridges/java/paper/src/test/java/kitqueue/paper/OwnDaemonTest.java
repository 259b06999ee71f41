package kitqueue.paper;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When the plugin starts the daemon that its jar carries, and who may command that daemon. */
class OwnDaemonTest extends OnMockServer {
  @Test
  void aFreshInstallNamesNoDaemon() throws IOException {
    Files.delete(dataFile("config.yml"));
    assertFalse(Settings.load(plugin).namesDaemon);
  }

  @Test
  void aListedDaemonIsKept() throws IOException {
    Files.writeString(dataFile("config.yml"), "daemons:\n  - 127.0.0.1:7477\n");
    assertTrue(Settings.load(plugin).namesDaemon);
  }

  @Test
  void aCopiedSecretMeansADaemonElsewhere() throws IOException {
    Files.writeString(dataFile("config.yml"), "max-matches: 5\n");
    Files.copy(daemon.secretFile(), dataFile("bridge.secret"));
    assertTrue(Settings.load(plugin).namesDaemon);
  }

  @Test
  void anAddressOutsideAListIsRefusedRatherThanTakenForNone() throws IOException {
    Files.writeString(dataFile("config.yml"), "daemons: 127.0.0.1:7477\n");
    assertRefused("daemons needs a list");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void aFileFromNotepadIsRead(String encoding) throws IOException {
    String text = "\uFEFFserver-name: köln\r\nregion: eu\r\n";
    Files.writeString(dataFile("config.yml"), text, Charset.forName(encoding));
    assertEquals("köln", Settings.load(plugin).serverName);
  }

  @Test
  void aFileInAnOldCodePageIsRefused() throws IOException {
    Files.writeString(dataFile("config.yml"), "server-name: köln\n", ISO_8859_1);
    assertRefused("is not UTF-8");
  }

  @Test
  void notEvenAnOperatorMayUseTheCommandLine() {
    bob.setOp(true);
    bob.performCommand("kqdaemon export ops.json --force");
    Stream<String> heard = Stream.generate(bob::nextMessage).takeWhile(Objects::nonNull);
    assertTrue(heard.anyMatch(line -> line.contains("server's console")));
  }

  private void assertRefused(String cause) {
    String message = assertThrows(IOException.class, () -> Settings.load(plugin)).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
