package kitqueue.venue;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BlueprintTest {
  private static final int LARGEST_MATCH = 128;

  @ParameterizedTest
  @EnumSource
  void everyoneInAnyMatchStandsOnTheFloorAndFacesTheMiddle(Blueprint arena) {
    for (int sides = 2; sides <= LARGEST_MATCH; sides++) {
      for (int members = 1; members * sides <= LARGEST_MATCH; members++) {
        Set<List<Double>> places = new HashSet<>();
        for (int index = 0; index < sides * members; index++) {
          Spot spawn = arena.spawn(index / members, sides, index % members, members);
          assertTrue(places.add(List.of(spawn.x, spawn.z)));
          assertNotEquals("AIR", blockAt(arena, spawn, -1));
          assertEquals("AIR", blockAt(arena, spawn, 0));
          assertEquals("AIR", blockAt(arena, spawn, 1));
          double toMiddle = Math.hypot(spawn.x - 0.5, spawn.z - 0.5);
          assertEquals(0.5, spawn.x - toMiddle * Math.sin(Math.toRadians(spawn.yaw)), 0.01);
          assertEquals(0.5, spawn.z + toMiddle * Math.cos(Math.toRadians(spawn.yaw)), 0.01);
        }
      }
    }
  }

  private static String blockAt(Blueprint arena, Spot spot, int above) {
    return arena.blockAt((int) Math.floor(spot.x), (int) spot.y + above, (int) Math.floor(spot.z));
  }
}
