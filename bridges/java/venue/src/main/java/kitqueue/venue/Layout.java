package kitqueue.venue;

/** The shape of an arena, whether the owner built it or the plugin generates it. */
public interface Layout {
  Region region();

  /** The most sides that can start in it. */
  int maxSides();

  /** Where a side's member starts. Both count from 0, and are followed by how many there are. */
  Spot spawn(int side, int sides, int member, int members);
}
