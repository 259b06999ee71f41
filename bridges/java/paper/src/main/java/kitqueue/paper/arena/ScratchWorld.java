package kitqueue.paper.arena;

import java.io.IOException;
import java.time.Instant;
import kitqueue.paper.compat.Worlds;
import kitqueue.venue.ScratchFolder;
import kitqueue.venue.Venue;
import org.bukkit.Difficulty;
import org.bukkit.Server;
import org.bukkit.World;

/** The empty world that holds the copies. It is made anew at every start. */
public final class ScratchWorld {
  public static final String NAME = Venue.SCRATCH_WORLD;
  private static final long NOON = 6000;

  private ScratchWorld() {}

  public static World create(Server server) throws IOException {
    ScratchFolder usual = new ScratchFolder(server.getWorldContainer().toPath().resolve(NAME));
    boolean ours = usual.isMarked();
    if (usual.exists() && !ours) {
      throw usual.notOurs();
    }
    unload(server);
    usual.empty();

    // From 26.1 the folder lies elsewhere, and only the loaded world can say where.
    Instant beforeLoading = Instant.now();
    World world = load(server);
    ScratchFolder actual = new ScratchFolder(world.getWorldFolder().toPath());
    if (actual.wasUsedBefore(beforeLoading)) {
      unload(server);
      if (!ours && !actual.isMarked()) {
        throw actual.notOurs();
      }
      actual.empty();
      world = load(server);
    }
    actual.mark();

    Worlds.letUnload(world);
    world.setPVP(true);
    world.setDifficulty(Difficulty.NORMAL);
    world.setTime(NOON);
    world.setStorm(false);
    world.setWeatherDuration(Integer.MAX_VALUE);
    Worlds.freeze(world);
    return world;
  }

  private static World load(Server server) throws IOException {
    World world = server.createWorld(Worlds.empty(NAME));
    if (world == null) {
      throw new IOException("The server would not create the world " + NAME);
    }
    return world;
  }

  private static void unload(Server server) throws IOException {
    World loaded = server.getWorld(NAME);
    if (loaded != null && !server.unloadWorld(loaded, false)) {
      throw new IOException(NAME + " is still in use: restart the server");
    }
  }
}
