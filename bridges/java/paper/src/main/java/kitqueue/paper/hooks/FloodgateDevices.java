package kitqueue.paper.hooks;

import java.util.Arrays;
import java.util.UUID;
import java.util.logging.Logger;
import kitqueue.client.Device;

/**
 * Asks Floodgate what a Bedrock player plays on. It does so by reflection, since Floodgate
 * publishes its API only as snapshots, and one that is withdrawn would break the plugin's build.
 */
public final class FloodgateDevices {
  private static final String API = "org.geysermc.floodgate.api.";

  private final Logger log;
  private boolean warned;

  public FloodgateDevices(Logger log) {
    this.log = log;
  }

  public Device of(UUID player) {
    try {
      Class<?> api = Class.forName(API + "FloodgateApi");
      Object floodgate = api.getMethod("getInstance").invoke(null);
      Object bedrock = api.getMethod("getPlayer", UUID.class).invoke(floodgate, player);
      if (bedrock != null) {
        Class<?> type = Class.forName(API + "player.FloodgatePlayer");
        return running(((Enum<?>) type.getMethod("getDeviceOs").invoke(bedrock)).name());
      }
      // Floodgate gives Bedrock players ids that begin with zeros.
      if (player.getMostSignificantBits() == 0) {
        warnOnce("set send-floodgate-data: true in the config of the proxy's Floodgate");
      }
    } catch (ReflectiveOperationException e) {
      warnOnce("this version of Floodgate cannot be asked: " + e);
    }
    return Device.PC;
  }

  private void warnOnce(String cause) {
    if (!warned) {
      warned = true;
      log.warning("Bedrock players count as PC players, as their device is unknown; " + cause);
    }
  }

  /** Systems go by name, since the constants come and go between Floodgate's releases. */
  private static Device running(String system) {
    if (Arrays.asList("GOOGLE", "IOS", "AMAZON", "GEARVR", "WINDOWS_PHONE").contains(system)) {
      return Device.MOBILE;
    }
    return Arrays.asList("PS4", "NX", "XBOX", "TVOS").contains(system) ? Device.CONSOLE : Device.PC;
  }
}
