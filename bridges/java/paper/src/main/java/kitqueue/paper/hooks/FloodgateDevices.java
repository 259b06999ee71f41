package kitqueue.paper.hooks;

import java.util.Arrays;
import java.util.UUID;
import kitqueue.client.Device;
import org.geysermc.floodgate.api.FloodgateApi;
import org.geysermc.floodgate.api.player.FloodgatePlayer;

/** What a Bedrock player plays on. */
public final class FloodgateDevices {
  private FloodgateDevices() {}

  public static Device of(UUID player) {
    FloodgatePlayer bedrock = FloodgateApi.getInstance().getPlayer(player);
    if (bedrock == null) {
      return Device.PC;
    }
    // By name, since the constants come and go between Floodgate's releases.
    String system = bedrock.getDeviceOs().name();
    if (Arrays.asList("GOOGLE", "IOS", "AMAZON", "GEARVR", "WINDOWS_PHONE").contains(system)) {
      return Device.MOBILE;
    }
    return Arrays.asList("PS4", "NX", "XBOX", "TVOS").contains(system) ? Device.CONSOLE : Device.PC;
  }
}
