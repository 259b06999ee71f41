package kitqueue.client.practice;

import java.util.List;

/** One of a practice plugin's own unrated matches between sides 0 and 1, from its booking on. */
public interface Bout {
  enum Verdict {
    UNDECIDED,
    FIRST_WON,
    SECOND_WON,
    /** Both sides fell together, or the plugin's time limit passed. */
    DRAWN,
    /** The plugin, or its staff, ended it with no result. */
    CANCELLED;

    static Verdict ofLosers(boolean firstLost, boolean secondLost) {
      return firstLost == secondLost ? DRAWN : firstLost ? SECOND_WON : FIRST_WON;
    }
  }

  /** Whether it can be a race to several rounds. If not, it is only ever begun with one. */
  boolean hasRounds();

  /** Whether the plugin could put this player in the arena now. */
  boolean isReadyFor(Object player);

  /** False if the plugin refused. */
  boolean begin(List<List<Object>> sides, int roundsToWin);

  /** Asked only of a race to several rounds. */
  default int roundsWon(int side) {
    return 0;
  }

  /** Asked each tick until it is decided, since plugins wipe the traces soon afterwards. */
  Verdict verdict();

  /** Whether the plugin has let the players go, which is some seconds after the verdict. */
  boolean isOver();

  /** Takes a player out of an undecided bout, and back to the plugin's lobby. */
  void remove(Object player);

  /** Frees the arena of a bout that did not begin. */
  void unbook();
}
