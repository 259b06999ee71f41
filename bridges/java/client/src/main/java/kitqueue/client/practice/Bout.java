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

  /**
   * Whether the plugin can play several rounds in one bout. If not, each bout is a single round.
   */
  boolean hasRounds();

  /** Whether the plugin could put this player in the arena now. */
  boolean isReadyFor(Object player);

  /** Starts the fight, and returns false if the plugin refused. */
  boolean begin(List<List<Object>> sides, int roundsToWin);

  /** The rounds that a side has won. This is asked only in a bout of several rounds. */
  default int roundsWon(int side) {
    return 0;
  }

  /**
   * Who has won. This is asked each tick until it is decided, since plugins forget the outcome soon
   * afterwards.
   */
  Verdict verdict();

  /** Whether the plugin has let the players go, which is some seconds after the verdict. */
  boolean isOver();

  /** Takes a player out of an undecided bout, and back to the plugin's lobby. */
  void remove(Object player);

  /** Frees the arena of a bout that did not begin. */
  void unbook();
}
